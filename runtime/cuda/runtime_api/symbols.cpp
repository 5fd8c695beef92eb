// The hooks that nvcc's and Clang's output calls as it is loaded. They start no driver and read no PTX.
#include "runtime/cuda/runtime_api/symbols.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/cuda/runtime_api/api.hpp"

#include <dlfcn.h>

#include <cerrno>

namespace spoke::cuda {
namespace {

struct Variable {
  std::shared_ptr<Module> module;
  std::string name;
};

struct Registered {
  Handles<Variable, invalid_symbol> variables;
  std::mutex mutex;
  /// By module, each managed variable's name and the pointer through which the host reaches it.
  std::multimap<const void*, std::pair<std::string, void**>> managed;
};

Registered& registered() { return core::immortal<Registered>(); }

std::string name_of_holder(const void* address) {
  Dl_info about{};
  const bool is_named = dladdr(address, &about) != 0 && about.dli_fname != nullptr && *about.dli_fname != '\0';
  return std::string("PTX in ") + (is_named ? about.dli_fname : program_invocation_name);
}

void place_managed_variables(void* handle) {
  const std::shared_ptr<Module> module = modules().get(handle);
  const std::lock_guard lock(registered().mutex);
  for (auto [entry, end] = registered().managed.equal_range(handle); entry != end; ++entry) {
    const auto& [name, pointer] = entry->second;
    // The compiler leaves out a variable that no kernel uses.
    if (const auto variable = module->find_variable(name))
      *pointer = registered().variables.add(std::make_shared<Variable>(module, name), variable->data());
  }
}

} // namespace

std::span<std::byte> variable_for(const void* symbol) {
  const std::shared_ptr<Variable> variable = registered().variables.get(symbol);
  const auto found = variable->module->find_variable(variable->name);
  require(found.has_value(), invalid_symbol);
  return *found;
}

std::shared_ptr<Function> function_for(const void* address) {
  std::shared_ptr<Function> function = functions().find(address);
  require(function != nullptr, invalid_function);
  return function;
}

} // namespace spoke::cuda

SPOKE_EXPORT void* __cudaRegisterFatBinary(const void* wrapper) {
  return modules().add(std::make_shared<Module>([wrapper] { return sources_in(wrapper, name_of_holder(wrapper)); }));
}

SPOKE_EXPORT void __cudaRegisterFatBinaryEnd(void*) {}

SPOKE_EXPORT void __cudaUnregisterFatBinary(void* handle) {
  const std::shared_ptr<Module> module = modules().find(handle);
  if (!module) return;
  registered().variables.remove_if([&](const Variable& variable) { return variable.module == module; });
  unload_module(handle);
  const std::lock_guard lock(registered().mutex);
  registered().managed.erase(handle);
}

SPOKE_EXPORT void __cudaRegisterFunction(void* module, const void* stub, char*, const char* name) {
  const std::shared_ptr<Function> function(new Function{modules().get(module), name});
  functions().add(function);
  functions().add(function, stub);
}

SPOKE_EXPORT void __cudaRegisterVar(void* module, const void* symbol, char*, const char* name) {
  registered().variables.add(std::make_shared<Variable>(modules().get(module), name), symbol);
}

SPOKE_EXPORT void __cudaRegisterManagedVar(void* module, void** pointer, char*, const char* name) {
  const std::lock_guard lock(registered().mutex);
  registered().managed.insert({module, {name, pointer}});
}

/// Called before the host first uses a managed variable.
SPOKE_EXPORT char __cudaInitModule(void* module) {
  return Call{this_api, __func__, "module", false, {module}}.run([&] { place_managed_variables(module); }) == success
             ? 1
             : 0;
}
