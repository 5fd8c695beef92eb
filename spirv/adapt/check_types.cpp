// Refuses a module that needs a type which the device lacks.
#include "spirv/adapt/steps.hpp"
#include "spirv/capabilities.hpp"

namespace spoke::spirv {

void check_types(Module& module, const Target& target) {
  declare_capabilities(module);
  const auto require = [&](spv::Capability capability, bool offered, const std::string& what) {
    if (!offered && module.capabilities.contains(capability))
      throw Error(Error::Kind::unsupported, "the kernel uses " + what + ", which the device lacks");
  };
  require(spv::Capability::Float64, target.fp64, "double (fp64)");
  for (const spv::Capability capability :
       {spv::Capability::Int64Atomics, spv::Capability::AtomicFloat64AddEXT, spv::Capability::AtomicFloat64MinMaxEXT})
    require(capability, target.int64_base_atomics, "64-bit atomics (atomic64)");
}

} // namespace spoke::spirv
