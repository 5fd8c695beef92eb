// Finds the kernels of all loaded files through their ELF notes, when someone first asks.
#include "runtime/sycl/named_kernels.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/kernel_info.hpp"
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"
#include "spirv/image.hpp"
#include "spirv/round_up.hpp"

#include <link.h>

#include <bit>
#include <cstring>
#include <deque>
#include <mutex>
#include <unordered_map>

/// The linker puts it at the start of this library.
extern "C" [[gnu::visibility("hidden")]] const ElfW(Ehdr) __ehdr_start;

namespace spoke::detail {
namespace {

using Loads = std::pair<std::uint64_t, std::uint64_t>;

/// How many files have been loaded, and how many unloaded.
Loads count_loads() {
  Loads loads;
  const auto read = [](dl_phdr_info* file, std::size_t, void* out) {
    *static_cast<Loads*>(out) = {file->dlpi_adds, file->dlpi_subs};
    return 1;
  };
  dl_iterate_phdr(read, &loads);
  return loads;
}

void read_notes(const char* next, std::size_t bytes, std::size_t alignment, std::vector<device_code*>& found) {
  const kernel_list_note model;
  for (const char* const end = next + bytes; next + sizeof(ElfW(Nhdr)) <= end;) {
    const auto& header = *reinterpret_cast<const ElfW(Nhdr)*>(next);
    if (next + sizeof model <= end && std::memcmp(next, &model, offsetof(kernel_list_note, distance)) == 0) {
      const auto& note = *reinterpret_cast<const kernel_list_note*>(next);
      const auto* const list = reinterpret_cast<device_code* const*>(next + note.distance);
      found.insert(found.end(), list, list + note.count);
    }
    next += round_up(sizeof header + header.n_namesz, alignment) + round_up(header.n_descsz, alignment);
  }
}

std::vector<device_code*> loaded_kernels() {
  std::vector<device_code*> found;
  const auto read = [](dl_phdr_info* file, std::size_t, void* out) {
    // The runtime's own kernels, which serve the C API, are not the program's.
    if (file->dlpi_addr == reinterpret_cast<ElfW(Addr)>(&__ehdr_start) && *file->dlpi_name != '\0') return 0;
    for (const ElfW(Phdr) & segment : std::span(file->dlpi_phdr, file->dlpi_phnum))
      if (segment.p_type == PT_NOTE)
        read_notes(reinterpret_cast<const char*>(file->dlpi_addr + segment.p_vaddr), segment.p_memsz,
                   segment.p_align == 8 ? 8 : 4, *static_cast<std::vector<device_code*>*>(out));
    return 0;
  };
  dl_iterate_phdr(read, &found);
  return found;
}

std::string name_in(const device_code& code) {
  try {
    return spirv::peek_manifest({code.image, code.image_size}).name;
  } catch (const spirv::Error& error) {
    fail(sycl::errc::build, std::string("cannot load a kernel: ") + error.what());
  }
}

struct Catalogue {
  void refresh() {
    const Loads now = count_loads();
    if (now == loads) return;
    forms.clear();
    for (device_code* code : loaded_kernels()) {
      const NamedKernel*& kernel = by_tag[code->name];
      // A tag's address may be used again by a later library.
      const bool may_be_stale = kernel != nullptr && now.second != loads.second && !forms.contains(kernel);
      if (kernel == nullptr || (may_be_stale && kernel->name != name_in(*code)))
        kernel = &kernels.emplace_back(code->name, name_in(*code));
      forms[kernel].push_back(code);
    }
    loads = now;
  }

  std::mutex mutex;
  Loads loads;
  std::deque<NamedKernel> kernels;
  std::unordered_map<const void*, const NamedKernel*> by_tag;
  std::unordered_map<const NamedKernel*, std::vector<device_code*>> forms;
};

template <class Question> auto ask_catalogue(Question question) {
  auto& catalogue = core::immortal<Catalogue>();
  const std::lock_guard lock(catalogue.mutex);
  catalogue.refresh();
  return question(catalogue);
}

} // namespace

std::vector<device_code*> forms_of(const NamedKernel& kernel) {
  return ask_catalogue([&](const Catalogue& all) {
    return all.forms.contains(&kernel) ? all.forms.at(&kernel) : std::vector<device_code*>();
  });
}

sycl::kernel_id find_kernel_id(const void* tag) {
  return ask_catalogue([&](const Catalogue& all) {
    const auto found = all.by_tag.find(tag);
    if (found == all.by_tag.end() || !all.forms.contains(found->second))
      fail(sycl::errc::invalid, "No kernel of the program has this name. Name it where it is launched, as in "
                                "parallel_for<Name>, in code that is compiled by spoke++ and linked in.");
    return internals::make<sycl::kernel_id>(found->second);
  });
}

const char* name_of(sycl::aspect feature) {
  constexpr std::array names{"cpu",
                             "gpu",
                             "accelerator",
                             "custom",
                             "emulated",
                             "host_debuggable",
                             "fp16",
                             "fp64",
                             "atomic64",
                             "image",
                             "online_compiler",
                             "online_linker",
                             "queue_profiling",
                             "usm_device_allocations",
                             "usm_host_allocations",
                             "usm_atomic_host_allocations",
                             "usm_shared_allocations",
                             "usm_atomic_shared_allocations",
                             "usm_system_allocations"};
  const auto number = static_cast<std::size_t>(feature);
  return number < names.size() ? names[number] : "unknown";
}

std::optional<sycl::aspect> missing_aspect(device_code& code, core::Device& device) {
  for (std::uint32_t left = core::manifest_of(code).required_aspects; left != 0; left &= left - 1)
    if (const auto feature = static_cast<sycl::aspect>(std::countr_zero(left)); !wrap(device).has(feature))
      return feature;
  return std::nullopt;
}

bool is_compatible(const sycl::kernel_id& kernel, const sycl::device& target) {
  return std::ranges::any_of(forms_of(named(kernel)), [&](device_code* code) {
    return translating(
        [&] { return !missing_aspect(*code, core_of(target)) && core::is_compatible(*code, core_of(target)); });
  });
}

} // namespace spoke::detail

namespace sycl {

using namespace spoke::detail;

const char* kernel_id::get_name() const noexcept { return state_->name.c_str(); }

std::vector<kernel_id> get_kernel_ids() {
  return ask_catalogue([](const Catalogue& all) {
    std::vector<kernel_id> ids;
    for (const NamedKernel& kernel : all.kernels)
      if (all.forms.contains(&kernel)) ids.push_back(internals::make<kernel_id>(&kernel));
    return ids;
  });
}

bool is_compatible(const std::vector<kernel_id>& kernels, const device& target) {
  return std::ranges::all_of(kernels, [&](const kernel_id& id) { return spoke::detail::is_compatible(id, target); });
}

} // namespace sycl
