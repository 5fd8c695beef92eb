// Tells builds of Spoke, and processors, apart.
#include "runtime/core/build_id.hpp"

#include <link.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <cstring>
#include <span>

namespace spoke::core {
namespace {

std::string build_id_in(const char* notes, std::size_t bytes, std::size_t alignment) {
  const auto aligned = [&](std::size_t offset) { return (offset + alignment - 1) / alignment * alignment; };
  for (std::size_t at = 0; at + sizeof(Elf64_Nhdr) <= bytes;) {
    Elf64_Nhdr note;
    std::memcpy(&note, notes + at, sizeof note);
    const std::size_t contents = aligned(at + sizeof note + note.n_namesz);
    if (note.n_type == NT_GNU_BUILD_ID) return {notes + contents, note.n_descsz};
    at = aligned(contents + note.n_descsz);
  }
  return "";
}

int read_if_ours(dl_phdr_info* object, std::size_t, void* result) {
  const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
  const std::uintptr_t here = reinterpret_cast<std::uintptr_t>(&read_if_ours) - object->dlpi_addr;
  bool is_ours = false;
  for (const auto& segment : segments) is_ours |= segment.p_type == PT_LOAD && here - segment.p_vaddr < segment.p_memsz;
  if (!is_ours) return 0;
  for (const auto& segment : segments)
    if (segment.p_type == PT_NOTE)
      *static_cast<std::string*>(result) +=
          build_id_in(reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr), segment.p_memsz,
                      segment.p_align == 8 ? 8 : 4);
  return 1;
}

} // namespace

std::string build_id() {
  std::string id;
  dl_iterate_phdr(read_if_ours, &id);
  return id;
}

std::string processor_id() {
#ifdef __x86_64__
  unsigned model = 0, basic = 0, extended = 0, more_extended = 0, ignored = 0;
  __get_cpuid(1, &model, &ignored, &basic, &ignored);
  __get_cpuid_count(7, 0, &ignored, &extended, &more_extended, &ignored);
  return std::to_string(model) + ' ' + std::to_string(basic) + ' ' + std::to_string(extended) + ' ' +
         std::to_string(more_extended);
#else
  return "";
#endif
}

} // namespace spoke::core
