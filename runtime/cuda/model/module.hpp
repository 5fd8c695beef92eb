// Modules, their functions and their variables.
#pragma once

#include "runtime/core/ptx_module.hpp"
#include "runtime/cuda/fat_binary.hpp"
#include "runtime/cuda/model/gpu.hpp"

namespace spoke::cuda {

using Sources = std::vector<ptx::Source>;

/// PTX text, a fat binary or its wrapper, or the result of link_sources(). With no size, the image itself tells it.
Sources sources_in(const void* image, const std::string& name, std::optional<std::size_t> size = std::nullopt);
/// An image that sources_in() takes.
std::string link_sources(Sources sources);

/// Thread safe.
class Module {
public:
  /// `read` is called when the module is first used.
  explicit Module(std::function<Sources()> read) : read_(std::move(read)) {}

  core::PtxModule& code();
  std::shared_ptr<core::PtxData> data_on(Gpu& gpu);
  /// On the current device; nothing if there is no such variable.
  std::optional<std::span<std::byte>> find_variable(std::string_view name);

private:
  std::mutex mutex_;
  std::function<Sources()> read_;
  core::PtxModule* code_ = nullptr;
  /// The first owns the managed variables, whose addresses the program keeps even past a reset.
  std::shared_ptr<core::PtxData> first_data_;
  std::map<const Gpu*, std::pair<unsigned, std::shared_ptr<core::PtxData>>> data_;
};

struct Function {
  core::PtxKernel& kernel() const;

  std::shared_ptr<Module> module;
  std::string name;
  /// -1 until they are set.
  std::atomic<int> most_dynamic_shared{-1}, shared_carveout{-1};
};

Handles<Module>& modules();
/// By their own handles, and by the addresses of their stubs on the host.
Handles<Function>& functions();

void* load_module(Sources sources);
void unload_module(void* module);
void* function_named(void* module, const char* name);

} // namespace spoke::cuda
