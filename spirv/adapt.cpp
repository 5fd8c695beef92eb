// The pipeline that fits a module to a device.
#include "spirv/adapt.hpp"

#include "spirv/adapt/steps.hpp"
#include "spirv/capabilities.hpp"
#include "spirv/edit/inline_calls.hpp"
#include "spirv/edit/remove_dead_code.hpp"
#include "spirv/edit/simplify.hpp"
#include "spirv/validate.hpp"

namespace spoke::spirv {
namespace {

template <void (*edit)(Module&)> void for_any_target(Module& module, const Target&) { edit(module); }

struct Step {
  const char* name;
  void (*run)(Module&, const Target&);
};

constexpr Step steps[] = {
    // Drivers want barriers and builtins in the kernel itself, and the source writer takes no calls.
    {"inline_calls", for_any_target<inline_calls>},
    // Before the steps that use the offset as a value that the driver cannot foresee.
    {"drop_global_offsets", drop_global_offsets},
    // Code that cannot run must not make the device seem unfit.
    {"simplify", for_any_target<simplify>},
    {"remove_dead_code", for_any_target<remove_dead_code>},
    {"check_types", check_types},
    {"emulate_half", emulate_half},
    // These four add parameters, in this order.
    {"report_exceeded_limits", report_exceeded_limits},
    {"add_pointer_offsets", add_pointer_offsets},
    {"use_host_addresses", use_host_addresses},
    {"move_constants", move_constants},
    {"drop_no_alias", drop_no_alias},
    {"emulate_sub_groups", emulate_sub_groups},
    {"replace_shuffles", replace_shuffles},
    {"require_sub_group_size", require_sub_group_size},
    {"mark_sub_group_barriers", mark_sub_group_barriers},
    {"reduce_pi_arguments", reduce_pi_arguments},
    {"widen_quotients", widen_quotients},
    {"hide_round_trips", hide_round_trips},
    {"expose_accesses", expose_accesses},
    {"expand_atomics", expand_atomics},
    // After the steps that make atomics and fences.
    {"relax_atomics", relax_atomics},
    {"replace_fences", replace_fences},
    // After the steps that make accesses.
    {"check_local_bounds", check_local_bounds},
    {"mark_divergent_joins", mark_divergent_joins},
    {"compose_global_ids", compose_global_ids},
    // After the steps that read ids.
    {"swap_dimensions", swap_dimensions},
    {"narrow_ids", narrow_ids},
    {"strip_hints", strip_hints},
    {"simplify", for_any_target<simplify>},
    {"store_loop_results", store_loop_results},
    // After simplifying, which may remove barriers and joins.
    {"hide_ids", hide_ids},
    // After simplifying, which would remove its branches.
    {"replace_assumptions", replace_assumptions},
    {"remove_dead_code", for_any_target<remove_dead_code>},
};

/// Validating after each step is slow, so it is done only to find the culprit.
[[noreturn]] void blame_step(Module module, const Target& target) {
  for (const Step& step : steps) {
    step.run(module, target);
    declare_capabilities(module);
    if (const auto error = validation_error(module))
      throw Error(Error::Kind::internal,
                  "a fault in Spoke: the step " + std::string(step.name) + " made invalid SPIR-V: " + *error);
  }
  throw Error(Error::Kind::internal, "a fault in Spoke: adapting made invalid SPIR-V");
}

} // namespace

void adapt(Module& module, const Target& target) {
  if (const auto error = validation_error(module)) throw Error(Error::Kind::malformed, "invalid SPIR-V: " + *error);
  Module adapted = module;
  for (const Step& step : steps) step.run(adapted, target);
  declare_capabilities(adapted);
  if (validation_error(adapted)) blame_step(module, target);

  if (target.takes_spirv() && adapted.version > target.spirv_version) {
    adapted.version = target.spirv_version;
    declare_capabilities(adapted);
    adapted.version = target.spirv_version;
    if (const auto error = validation_error(adapted))
      throw Error(Error::Kind::unsupported, "the kernel needs a newer SPIR-V than the driver takes: " + *error);
  }
  module = std::move(adapted);
}

} // namespace spoke::spirv
