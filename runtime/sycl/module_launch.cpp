// Checks the arguments of a module's kernel or of one from make_kernel, and adds its launch to a command group.
#include "runtime/core/ptx_launch.hpp"
#include "runtime/opencl/interop.hpp"
#include "runtime/sycl/bundle_state.hpp"
#include "runtime/sycl/command_group.hpp"
#include "runtime/sycl/errors.hpp"
#include "runtime/sycl/module_state.hpp"

#include <spoke/module.hpp>

#include <algorithm>

namespace spoke {

using namespace detail;

namespace {

using Arguments = std::span<const kernel_argument>;
using spirv::ArgumentKind;

void check_count(const std::string& kernel, std::size_t given, std::size_t wanted) {
  if (given != wanted)
    fail(sycl::errc::kernel_argument, "Kernel '" + kernel + "' takes " + std::to_string(wanted) +
                                          " arguments, but was given " + std::to_string(given) + ".");
}

std::string describe(ArgumentKind kind, std::size_t size, std::optional<bool> is_real) {
  if (kind != ArgumentKind::value) return kind == ArgumentKind::pointer ? "a pointer" : "local memory";
  const std::string what = !is_real ? "a value" : *is_real ? "a floating-point number" : "an integer";
  return size == 0 ? what : what + " of " + core::describe_bytes(size);
}

ArgumentKind kind_of(const kernel_argument& argument) {
  return argument.kind == kernel_argument::pointer ? ArgumentKind::pointer
         : argument.kind == kernel_argument::local ? ArgumentKind::local_memory
                                                   : ArgumentKind::value;
}

std::string describe(const element_type& element) {
  return std::string("a pointer to ") + (element.is_real ? "floating-point numbers" : "integers") + " of " +
         core::describe_bytes(element.size);
}

bool can_stand_for(const element_type& given, const element_type& wanted) {
  if (given.size <= 1 || wanted.size <= 1) return true;
  // C and Rust keep a half in an integer.
  return given.size == wanted.size && (given.is_real == wanted.is_real || given.size == 2);
}

void check(const std::string& kernel, std::size_t index, const kernel_argument& given,
           const core::ForeignParameter& wanted) {
  const std::optional<bool> is_real =
      given.kind <= kernel_argument::real ? std::optional(given.kind == kernel_argument::real) : std::nullopt;
  const bool is_word = wanted.kind == ArgumentKind::value && wanted.size == 8 && wanted.is_real != true;
  if (given.kind == kernel_argument::pointer && is_word) return;
  const auto refuse = [&](const std::string& must_be, const std::string& is) {
    fail(sycl::errc::kernel_argument, "Argument " + std::to_string(index) +
                                          (wanted.name.empty() ? "" : " ('" + wanted.name + "')") + " of kernel '" +
                                          kernel + "' must be " + must_be + ", but is " + is + ".");
  };
  if (kind_of(given) != wanted.kind || (wanted.size != 0 && wanted.size != given.size) ||
      (is_real && wanted.is_real && is_real != wanted.is_real))
    refuse(describe(wanted.kind, wanted.size, wanted.is_real), describe(kind_of(given), given.size, is_real));
  if (const element_type element{wanted.element_size, wanted.has_real_elements}; !can_stand_for(given.element, element))
    refuse(describe(element), describe(given.element));
}

void copy_bytes(std::byte* to, const kernel_argument& argument) {
  if (argument.kind == kernel_argument::local)
    std::memcpy(to, &argument.size, sizeof argument.size);
  else
    std::memcpy(
        to, argument.kind == kernel_argument::pointer ? static_cast<const void*>(&argument.address) : argument.bytes,
        argument.size);
}

void launch_ptx(CommandGroup& group, const ModuleState& module, const std::string& name, const launch_shape& shape,
                Arguments arguments) {
  if (std::ranges::max(shape.offset) != 0)
    fail(sycl::errc::nd_range, "Kernel '" + name + "' is in PTX, so its nd_range cannot have an offset.");
  if (!shape.has_groups)
    fail(sycl::errc::nd_range,
         "Kernel '" + name + "' is in PTX, so launch it over an nd_range, whose work-groups are its blocks.");
  core::PtxLaunch launch{
      .kernel = module.ptx->find_kernel(name), .data = module.data, .block = std::to_array(shape.local)};
  for (std::size_t d = 0; d < 3; ++d) {
    if (shape.local[d] == 0 || shape.global[d] % shape.local[d] != 0)
      fail(sycl::errc::nd_range, "The range of kernel '" + name + "' is not a whole number of work-groups.");
    launch.grid[d] = shape.global[d] / shape.local[d];
  }
  if (!arguments.empty() && arguments.back().kind == kernel_argument::local) {
    launch.dynamic_shared_bytes = arguments.back().size;
    arguments = arguments.first(arguments.size() - 1);
  }
  const ptx::Signature& signature = launch.kernel->signature;
  check_count(name, arguments.size(), signature.parameters.size());
  launch.parameters.resize(signature.parameter_bytes);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ptx::Parameter& parameter = signature.parameters[i];
    check(name, i, arguments[i],
          {.size = parameter.size,
           .is_real = parameter.is_real      ? std::optional(true)
                      : parameter.is_integer ? std::optional(false)
                                             : std::nullopt});
    copy_bytes(&launch.parameters[parameter.offset], arguments[i]);
  }
  group.add(translating(&group.queue().context,
                        [&] { return core::prepare(launch, *group.queue().core, group.requirements()); }));
}

void launch_foreign(CommandGroup& group, core::ForeignModule& module, const std::string& name,
                    const std::vector<core::ForeignParameter>& parameters, const launch_shape& shape,
                    Arguments arguments) {
  check_count(name, arguments.size(), parameters.size());
  std::vector<spirv::Argument> layout;
  std::vector<std::byte> closure;
  std::size_t local_bytes = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    check(name, i, arguments[i], parameters[i]);
    const bool is_local = arguments[i].kind == kernel_argument::local;
    if (is_local) local_bytes += std::min<std::size_t>(arguments[i].size, UINT32_MAX);
    if (arguments[i].accessor != nullptr && parameters[i].kind != ArgumentKind::pointer)
      fail(sycl::errc::kernel_argument, "Argument " + std::to_string(i) + " of kernel '" + name +
                                            "' is not a pointer, so it cannot be an accessor.");
    const auto offset = static_cast<std::uint32_t>(round_up(closure.size(), 8));
    layout.push_back(
        {parameters[i].kind, offset, static_cast<std::uint32_t>(is_local ? 8 : arguments[i].size), true, true});
    closure.resize(offset + layout.back().size);
    copy_bytes(&closure[offset], arguments[i]);
  }
  device_code* code = translating(&group.queue().context, [&] { return &module.code_for(name, layout); });
  core::Launch launch = to_command({code, closure.data(), closure.size(), shape});
  if (!closure.empty()) launch.closure = group.keep(launch.closure);
  launch.local_bytes = local_bytes;
  group.add(launch);
}

} // namespace

void kernel::add_to(sycl::handler& handler, const launch_shape& shape, const kernel_argument* first,
                    std::size_t count) const {
  const Arguments arguments(first, count);
  const auto& module = live_state<ModuleState>(module_);
  CommandGroup& group = group_of(handler);
  group.begin_action("a kernel");
  if (&group.queue().core->device() != module.device)
    fail(sycl::errc::invalid, "Kernel '" + name_ + "' is launched on another device than its module was loaded for.");
  for (const kernel_argument& argument : arguments)
    if (argument.accessor != nullptr) group.require(state_of(*argument.accessor));
  if (module.ptx != nullptr)
    launch_ptx(group, module, name_, shape, arguments);
  else
    launch_foreign(group, *module.foreign, name_, module.foreign->kernels().at(name_), shape, arguments);
}

} // namespace spoke

namespace sycl {

using namespace spoke::detail;

void handler::set_argument(int index, const kernel_argument& argument) {
  if (argument.accessor != nullptr) {
    AccessorState& accessor = state_of(*argument.accessor);
    if (accessor.requirement.begin != accessor.buffer_offset)
      fail(errc::feature_not_supported,
           "Argument " + std::to_string(index) +
               " is an accessor with an offset. Pass a sub-buffer's, or the whole buffer's.");
    state_.require(accessor);
  }
  state_.kernel_setting().set_argument(index, argument);
}

void handler::launch_foreign(const kernel& foreign, const launch_shape& shape) {
  begin_action("a kernel");
  const KernelState& state = state_of(foreign);
  if (!state.native)
    fail(errc::feature_not_supported, "Only a kernel from make_kernel is launched by its kernel object. Launch a C++ "
                                      "kernel by its function object, after use_kernel_bundle.");
  const QueueState& queue = state_.queue();
  if (foreign.get_context() != queue.context)
    fail(errc::invalid, "The kernel is of another context than the queue. Give make_kernel the queue's.");
  const std::vector<kernel_argument> arguments = state_.kernel_setting().arguments();
  translating(&queue.context, [&] {
    const spoke::opencl::KernelDescription native = spoke::opencl::describe(state.native.get());
    // The driver knows the parameters only if it was asked to keep them, so it is left to check their sizes.
    std::vector<spoke::core::ForeignParameter> parameters(native.parameters);
    for (std::size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i)
      parameters[i].kind = spoke::kind_of(arguments[i]);
    spoke::launch_foreign(state_, spoke::core::ForeignModule::from_program(queue.core->device(), native.program),
                          native.name, parameters, shape, arguments);
  });
}

} // namespace sycl
