// PTX modules, their kernels and their variables.
#include "runtime/core/ptx_module.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/queue.hpp"
#include "runtime/core/translator.hpp"
#include "runtime/opencl/quirks.hpp"
#include "spirv/image.hpp"

#include <algorithm>

namespace spoke::core {
namespace {

struct Loaded {
  std::mutex mutex;
  std::map<std::string, PtxModule*> by_contents;
};

std::shared_ptr<std::byte> allocate_block(const std::shared_ptr<Context>& context, Device& device, MemoryKind kind,
                                          std::size_t bytes) {
  // More than any variable asks for in practice, and cheap once for a module.
  constexpr std::size_t alignment = 4096;
  void* block = allocate(context, &device, kind, bytes, alignment);
  if (block == nullptr)
    throw Error(ErrorKind::memory_allocation,
                "there is no room for the " + describe_bytes(bytes) + " of a module's variables");
  return {static_cast<std::byte*>(block), deallocate};
}

} // namespace

ptx::Options ptx_options_for(const Device& device) {
  return {.native_warps = device.has_warps(),
          .slow_shuffles = opencl::quirks::has_slow_wide_shuffles(device.capabilities()),
          .exact_division =
              (device.capabilities().single_config & opencl::fp_config::correctly_rounded_divide_sqrt) != 0,
          .assumes = true};
}

TranslatedKernel& PtxKernel::translated(ptx::Options options) {
  const std::lock_guard lock(mutex_);
  if (const auto known = std::ranges::find(translations_, options, &TranslatedKernel::options);
      known != translations_.end())
    return *known;
  if (fault_) std::rethrow_exception(fault_);
  try {
    TranslatedKernel& kernel = translations_.emplace_back(
        options, ask_translator(module.sources_, module.identity_, signature.name, options).translation);
    kernel.code = {reinterpret_cast<const unsigned char*>(kernel.about.image.data()), kernel.about.image.size(),
                   nullptr, nullptr};
    return kernel;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::build) fault_ = std::current_exception();
    throw;
  }
}

PtxModule::PtxModule(std::vector<ptx::Source> sources, std::string identity)
    : sources_(std::move(sources)), identity_(std::move(identity)),
      description_(ask_translator(sources_, identity_, "", {}).description) {
  for (const ptx::Signature& signature : description_.kernels) kernels_.try_emplace(signature.name, *this, signature);
}

PtxModule& PtxModule::load(std::vector<ptx::Source> sources) {
  if (sources.empty()) throw Error(ErrorKind::invalid, "a module needs at least one source");
  // The cache then serves whatever order they were linked in.
  std::ranges::sort(sources, {}, &ptx::Source::text);
  std::string identity, names;
  for (const auto& [name, text] : sources) {
    if (text.size() > ptx::most_source_bytes)
      throw Error(ErrorKind::build, name + ": the text is larger than the limit of 1 GiB");
    identity += spirv::hash_text(text).hex();
    names += name;
  }
  auto& loaded = immortal<Loaded>();
  const std::lock_guard lock(loaded.mutex);
  PtxModule*& module = loaded.by_contents[identity + names];
  if (module == nullptr) module = new PtxModule(std::move(sources), identity);
  return *module;
}

PtxKernel* PtxModule::find_kernel(std::string_view name) {
  const auto found = kernels_.find(name);
  return found == kernels_.end() ? nullptr : &found->second;
}

const ptx::Variable* PtxModule::find_variable(std::string_view name) const {
  const auto found = std::ranges::find(description_.variables, name, &ptx::Variable::name);
  return found == description_.variables.end() ? nullptr : &*found;
}

std::byte* PtxData::start(bool of_managed) {
  const std::lock_guard lock(mutex_);
  if (!data_) set_up();
  return (of_managed ? managed_ : data_).get();
}

void PtxData::set_up() {
  const ptx::Description& module = module_.description();
  const std::shared_ptr<std::byte> data = allocate_block(context_, device_, MemoryKind::device, module.data_bytes);
  if (module.managed_bytes != 0)
    managed_ = other_device_ ? std::shared_ptr<std::byte>(other_device_, other_device_->start(true))
                             : allocate_block(context_, device_, MemoryKind::shared, module.managed_bytes);
  const auto address_of = [&](const ptx::Variable& variable) {
    return (variable.is_managed ? managed_ : data).get() + variable.offset;
  };

  constexpr std::byte zero{};
  std::vector<Command> commands{Fill{{data.get()}, {&zero, 1}, {module.data_bytes, 1, 1}}};
  if (managed_ && !other_device_)
    commands.emplace_back(Fill{{managed_.get()}, {&zero, 1}, {module.managed_bytes, 1, 1}});
  std::list<std::string> values;
  for (const ptx::Variable& variable : module.variables) {
    if (variable.initial.empty() || (variable.is_managed && other_device_)) continue;
    std::string& value = values.emplace_back(variable.initial);
    for (const ptx::StoredAddress& part : variable.addresses) {
      const std::uint64_t bits =
          (reinterpret_cast<std::uint64_t>(address_of(module.variables[part.variable])) + part.addend) >>
          8 * part.first_byte;
      std::memcpy(&value[part.at], &bits, part.bytes);
    }
    commands.emplace_back(Copy{{value.data()}, {address_of(variable)}, {value.size(), 1, 1}});
  }
  const auto rethrow = [](std::vector<std::exception_ptr> errors) { std::rethrow_exception(errors.front()); };
  const auto queue = std::make_shared<Queue>(context_, device_, Queue::Options{.in_order = true, .on_errors = rethrow});
  queue->submit({.commands = commands});
  queue->wait();
  queue->report_errors();
  data_ = data;
}

} // namespace spoke::core
