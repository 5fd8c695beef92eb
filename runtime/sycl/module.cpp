// Loads modules, and finds their kernels and variables.
#include "runtime/core/read_file.hpp"
#include "runtime/sycl/errors.hpp"
#include "runtime/sycl/module_state.hpp"
#include "runtime/sycl/queue_state.hpp"

#include <cxxabi.h>
#include <spoke/module.hpp>

#include <algorithm>

namespace spoke {

using namespace detail;

namespace {

template <class Load> shared_state load_for(const sycl::queue& queue, Load load) {
  const QueueState& owner = state_of(queue);
  shared_state state = make_state<ModuleState>();
  auto& made = state_as<ModuleState>(state);
  made.device = &owner.core->device();
  translating(&owner.context, [&] { load(made); });
  if (made.ptx != nullptr) made.data = std::make_shared<core::PtxData>(*made.ptx, owner.core->context(), *made.device);
  return state;
}

std::string contents_of(const std::string& path) {
  return translating([&] { return core::read_file(path); });
}

/// "scale" for `void scale<float>(float*)`.
std::string plain_name(const std::string& mangled) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!text || !mangled.starts_with("_Z")) return mangled;
  std::string_view name = text.get();
  if (name.starts_with("void ")) name.remove_prefix(5);
  return std::string(name.substr(0, name.find_first_of("<(")));
}

/// The one name that is `wanted`, or else whose plain form is.
std::string choose(const std::vector<std::string>& names, const std::string& wanted, const char* what) {
  if (std::ranges::count(names, wanted) != 0) return wanted;
  std::vector<std::string> matches;
  std::ranges::copy_if(names, std::back_inserter(matches),
                       [&](const std::string& name) { return plain_name(name) == wanted; });
  if (matches.size() == 1) return matches.front();
  const std::vector<std::string>& offered = matches.empty() ? names : matches;
  constexpr std::size_t most_listed = 12;
  std::string list;
  for (const std::string& name : std::span(offered).first(std::min(offered.size(), most_listed)))
    list += (list.empty() ? "" : ", ") + name;
  fail(sycl::errc::invalid, std::string("The module has ") + (matches.empty() ? "no " : "more than one ") + what +
                                " named '" + wanted + "'. It has: " + (list.empty() ? "none" : list) +
                                (offered.size() > most_listed ? ", ..." : "."));
}

} // namespace

spoke::module spoke::module::from_file(const sycl::queue& queue, const std::string& path) {
  if (path.ends_with(".ptx")) return from_ptx_files(queue, {path});
  if (!path.ends_with(".cl") && !path.ends_with(".spv"))
    fail(sycl::errc::invalid, "The name '" + path + "' must end in .ptx, .cl or .spv.");
  const std::string contents = contents_of(path);
  try {
    return path.ends_with(".cl") ? from_opencl_c(queue, contents) : from_spirv(queue, contents.data(), contents.size());
  } catch (const sycl::exception& error) {
    throw sycl::exception(queue.get_context(), error.code(), path + ": " + error.what());
  }
}

spoke::module spoke::module::from_ptx(const sycl::queue& queue, std::string_view text) {
  return spoke::module(load_for(
      queue, [&](ModuleState& made) { made.ptx = &core::PtxModule::load({{"<PTX text>", std::string(text)}}); }));
}

spoke::module spoke::module::from_ptx_files(const sycl::queue& queue, const std::vector<std::string>& paths) {
  std::vector<ptx::Source> sources(paths.size());
  std::ranges::transform(paths, sources.begin(),
                         [](const std::string& path) { return ptx::Source{path, contents_of(path)}; });
  return spoke::module(
      load_for(queue, [&](ModuleState& made) { made.ptx = &core::PtxModule::load(std::move(sources)); }));
}

spoke::module spoke::module::from_opencl_c(const sycl::queue& queue, const std::string& text,
                                           const std::string& build_options) {
  return spoke::module(load_for(queue, [&](ModuleState& made) {
    made.foreign = &core::ForeignModule::from_source(*made.device, text, build_options);
  }));
}

spoke::module spoke::module::from_spirv(const sycl::queue& queue, const void* binary, std::size_t bytes) {
  if (binary == nullptr) fail(sycl::errc::invalid, "The SPIR-V is a null pointer.");
  return spoke::module(load_for(queue, [&](ModuleState& made) {
    made.foreign = &core::ForeignModule::from_spirv({static_cast<const std::byte*>(binary), bytes});
  }));
}

std::vector<std::string> spoke::module::kernel_names() const {
  const auto& state = live_state<ModuleState>(state_);
  std::vector<std::string> names;
  if (state.ptx != nullptr)
    for (const ptx::Signature& kernel : state.ptx->description().kernels) names.push_back(kernel.name);
  else
    for (const auto& [name, parameters] : state.foreign->kernels()) names.push_back(name);
  return names;
}

kernel spoke::module::get_kernel(const std::string& name) const {
  return {state_, choose(kernel_names(), name, "kernel")};
}

void* spoke::module::address_of(const std::string& name, std::size_t bytes) const {
  const auto& state = live_state<ModuleState>(state_);
  if (state.ptx == nullptr)
    fail(sycl::errc::feature_not_supported, "Only the variables of a PTX module can be reached from the host.");
  std::vector<std::string> names;
  for (const ptx::Variable& variable : state.ptx->description().variables) names.push_back(variable.name);
  const ptx::Variable& variable = *state.ptx->find_variable(choose(names, name, "variable"));
  if (variable.size < bytes)
    fail(sycl::errc::invalid, "The variable '" + name + "' has " + core::describe_bytes(variable.size) +
                                  ", fewer than the " + std::to_string(bytes) + " of the type asked for.");
  return translating([&] { return state.data->address_of(variable); });
}

} // namespace spoke
