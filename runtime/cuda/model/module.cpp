// Finds the PTX in what a program hands over.
#include "runtime/cuda/model/module.hpp"

#include "runtime/core/immortal.hpp"

#include <elf.h>

namespace spoke::cuda {
namespace {

constexpr std::string_view linked_magic = "SPOKELNK";

/// What a compiler registers.
struct Wrapper {
  static constexpr std::uint32_t wanted_magic = 0x466243B1, of_linked_code = 2;
  std::uint32_t magic, version;
  const unsigned char* binary;
  /// With -rdc, the fat binaries from before linking, up to a null.
  const unsigned char* const* parts;
};

[[noreturn]] void fail_without_ptx(const std::string& name) {
  throw Failure{no_code_for_device, "cannot load " + name + ": " + no_ptx_advice};
}

Bytes whole_fat_binary(const unsigned char* start) { return {start, fat_binary_size({start, fat_header_bytes})}; }

Sources sources_in(const Wrapper& wrapper, const std::string& name) {
  Sources sources;
  for (const unsigned char* const* part = wrapper.parts;
       wrapper.version == Wrapper::of_linked_code && part != nullptr && *part != nullptr; ++part)
    if (std::optional<std::string> text = ptx_in(whole_fat_binary(*part)))
      sources.push_back({name + " (part " + std::to_string(sources.size() + 1) + ')', std::move(*text)});
  if (std::optional<std::string> text = sources.empty() ? ptx_in(whole_fat_binary(wrapper.binary)) : std::nullopt)
    sources.push_back({name, std::move(*text)});
  if (sources.empty()) fail_without_ptx(name);
  return sources;
}

struct FunctionsByName {
  std::mutex mutex;
  std::map<std::pair<const void*, std::string>, void*> handles;
};

} // namespace

Sources sources_in(const void* image, const std::string& name, std::optional<std::size_t> size) {
  require(image != nullptr);
  const auto* start = static_cast<const unsigned char*>(image);
  const std::string_view text(static_cast<const char*>(image),
                              strnlen(static_cast<const char*>(image), size.value_or(ptx::most_source_bytes + 1)));
  if (starts_fat_binary({start, text.size()})) {
    std::optional<std::string> code = ptx_in(size ? Bytes(start, *size) : whole_fat_binary(start));
    if (!code) fail_without_ptx(name);
    return {{name, std::move(*code)}};
  }
  if (text.starts_with(ELFMAG)) fail_without_ptx(name);
  if (!size && text.size() >= 4 && std::memcmp(image, &Wrapper::wanted_magic, 4) == 0)
    return sources_in(*static_cast<const Wrapper*>(image), name);
  if (!text.starts_with(linked_magic)) return {{name, std::string(text)}};

  // Each name and each text ends with a zero, and so does the list.
  Sources sources;
  std::size_t at = linked_magic.size();
  const auto next = [&] {
    require(at < size.value_or(SIZE_MAX), invalid_image);
    std::string part(text.data() + at, strnlen(text.data() + at, size.value_or(SIZE_MAX) - at));
    at += part.size() + 1;
    return part;
  };
  for (std::string part; !(part = next()).empty();) sources.push_back({part, next()});
  return sources;
}

std::string link_sources(Sources sources) {
  std::string image(linked_magic);
  for (const auto& [name, text] : sources) image.append(name).append(1, '\0').append(text).append(1, '\0');
  core::PtxModule::load(std::move(sources));
  return image + '\0';
}

core::PtxModule& Module::code() {
  const std::lock_guard lock(mutex_);
  if (code_ == nullptr) code_ = &core::PtxModule::load(read_());
  read_ = nullptr;
  return *code_;
}

std::shared_ptr<core::PtxData> Module::data_on(Gpu& gpu) {
  const core::PtxModule& module = code();
  const std::lock_guard lock(mutex_);
  auto& [resets, data] = data_[&gpu];
  if (!data || resets != gpu.resets)
    data = std::make_shared<core::PtxData>(module, gpu.core_context, gpu.device, first_data_);
  resets = gpu.resets;
  if (!first_data_) first_data_ = data;
  return data;
}

std::optional<std::span<std::byte>> Module::find_variable(std::string_view name) {
  const ptx::Variable* variable = code().find_variable(name);
  if (variable == nullptr) return std::nullopt;
  return std::span(data_on(current_gpu())->address_of(*variable), variable->size);
}

core::PtxKernel& Function::kernel() const {
  if (core::PtxKernel* found = module->code().find_kernel(name)) return *found;
  throw Failure{invalid_function,
                "the module's PTX has no kernel named " + name +
                    ". If some files were compiled with no PTX, add -gencode arch=compute_75,code=compute_75"};
}

Handles<Module>& modules() { return core::immortal<Handles<Module>>(); }
Handles<Function>& functions() { return core::immortal<Handles<Function>>(); }

void* load_module(Sources sources) {
  const auto module = std::make_shared<Module>([&sources] { return std::move(sources); });
  module->code();
  return modules().add(module);
}

void unload_module(void* handle) {
  const std::shared_ptr<Module> module = modules().remove(handle);
  functions().remove_if([&](const Function& function) { return function.module == module; });
  auto& known = core::immortal<FunctionsByName>();
  const std::lock_guard lock(known.mutex);
  std::erase_if(known.handles, [&](const auto& entry) { return entry.first.first == handle; });
}

void* function_named(void* handle, const char* name) {
  const std::shared_ptr<Module> module = modules().get(handle);
  require(name != nullptr);
  require(module->code().find_kernel(name) != nullptr, not_found);
  auto& known = core::immortal<FunctionsByName>();
  const std::lock_guard lock(known.mutex);
  void*& function = known.handles[{handle, name}];
  if (function == nullptr) function = functions().add(std::shared_ptr<Function>(new Function{module, name}));
  return function;
}

} // namespace spoke::cuda
