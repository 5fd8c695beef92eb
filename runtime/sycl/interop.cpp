// From SYCL's objects to OpenCL's and back.
#include "runtime/core/interop.hpp"

#include "runtime/core/kernel_info.hpp"
#include "runtime/core/shared_buffers.hpp"
#include "runtime/opencl/command_queue.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/interop.hpp"
#include "runtime/sycl/buffer_state.hpp"
#include "runtime/sycl/bundle_state.hpp"
#include "runtime/sycl/context_state.hpp"
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"
#include "runtime/sycl/event_state.hpp"
#include "runtime/sycl/queue_state.hpp"

#include <sycl/interop.hpp>

namespace spoke::detail {
namespace {

template <class Object> Object* for_user(Object* handle) { return opencl::share(handle).release(); }

template <class Object> void check_context(Object* handle, const sycl::context& owner) {
  if (translating([&] { return opencl::context_of(handle) != core::driver_context(*core_of(owner)); }))
    fail(sycl::errc::invalid, "The OpenCL object belongs to another cl_context than the given sycl::context has. Get "
                              "one from make_context, or make the object in that of get_native.");
}

_cl_platform_id* id_of(const core::Platform& platform) { return platform.devices[0]->driver().context().platform(); }

core::DriverKernel built(const sycl::kernel_id& kernel, const sycl::device& device, const sycl::context& owner) {
  return translating([&] { return core::driver_kernel(code_of(kernel), core_of(owner)->member(core_of(device))); });
}

/// Copies between a cl_mem and the host, through a queue of its own.
class Courier final : public final_writer {
public:
  Courier(_cl_mem* buffer, const sycl::context& owner)
      : buffer_(opencl::share(buffer)), queue_(core_of(owner)->devices()[0]->driver(), false) {}

  void read(void* to, std::size_t bytes) { opencl::read(queue_.handle(), buffer_.get(), to, bytes); }
  void write(const void* from, std::size_t bytes) override {
    opencl::write(queue_.handle(), buffer_.get(), from, bytes);
  }

private:
  opencl::Handle<_cl_mem> buffer_;
  opencl::CommandQueue queue_;
};

} // namespace

_cl_platform_id* native(const sycl::platform& object) { return id_of(*internals::state(object)); }
_cl_device_id* native(const sycl::device& object) { return core_of(object).driver().id(); }

_cl_context* native(const sycl::context& object) {
  return translating([&] { return for_user(core::driver_context(*core_of(object))); });
}

_cl_command_queue* native(const sycl::queue& object) {
  return translating([&] { return for_user(state_of(object).core->share_driver_queue()); });
}

_cl_kernel* native(const sycl::kernel& object) {
  const KernelState& kernel = state_of(object);
  if (!kernel.id) return for_user(kernel.native.get());
  const auto& bundle = state_as<BundleState>(kernel.bundle);
  return for_user(built(*kernel.id, bundle.find(named(*kernel.id).tag)->devices[0], bundle.context).kernel);
}

std::vector<_cl_event*> native(const sycl::event& object) {
  const auto& event = live_state<EventState>(internals::state(object));
  std::vector<_cl_event*> handles;
  handles.reserve(event.adopted.size());
  for (const auto& adopted : event.adopted) handles.push_back(for_user(adopted.get()));
  if (!handles.empty() || !event.core) return handles;
  return {translating([&] { return core::driver_event_for(event.core).release(); })};
}

std::vector<_cl_program*> native(const any_bundle& object) {
  const BundleState& bundle = state_of(object);
  std::vector<_cl_program*> programs;
  for (const shared_state& part : bundle.images) {
    const Image& image = state_as<ImageState>(part);
    if (!image.kernel) {
      programs.push_back(image.program.get());
      continue;
    }
    for (const sycl::device& device : image.devices)
      programs.push_back(built(*image.kernel, device, bundle.context).program);
  }
  std::ranges::for_each(programs, for_user<_cl_program>);
  return programs;
}

sycl::platform adopt(_cl_platform_id* handle) {
  for (const core::Platform* platform : translating(core::platforms))
    if (id_of(*platform) == handle) return internals::make<sycl::platform>(platform);
  fail(sycl::errc::invalid, "This cl_platform_id has no device that Spoke can use.\n" + core::describe_devices());
}

sycl::device adopt(_cl_device_id* handle) {
  return translating([&] { return wrap(core::device_with_id(handle)); });
}

sycl::context adopt(_cl_context* handle, const sycl::async_handler& on_errors) {
  return internals::make<sycl::context>(make_state<ContextState>(
      translating([&] { return core::adopt_context(handle); }), on_errors, sycl::property_list()));
}

sycl::queue adopt(_cl_command_queue* handle, const sycl::context& owner, const sycl::async_handler& on_errors) {
  check_context(handle, owner);
  const opencl::QueueDescription queue = translating([&] { return opencl::describe(handle); });
  if (!queue.in_order)
    fail(sycl::errc::feature_not_supported,
         "make_queue takes only an in-order cl_command_queue. Make it without CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE.");
  namespace property = sycl::property::queue;
  const auto properties = queue.profiling ? sycl::property_list(property::in_order(), property::enable_profiling())
                                          : sycl::property_list(property::in_order());
  return internals::make<sycl::queue>(
      make_state<QueueState>(owner, core_of(adopt(queue.device)), on_errors, properties, handle));
}

sycl::event adopt(const std::vector<_cl_event*>& handles, const sycl::context& owner) {
  for (_cl_event* handle : handles) check_context(handle, owner);
  sycl::event event = wrap(translating([&] { return core::adopt_events(handles, *core_of(owner)->devices()[0]); }));
  for (_cl_event* handle : handles)
    state_as<EventState>(internals::state(event)).adopted.push_back(opencl::share(handle));
  return event;
}

sycl::event adopt(_cl_event* handle, const sycl::context& owner) { return adopt(std::vector{handle}, owner); }

shared_state adopt(_cl_program* handle, const sycl::context& owner, sycl::bundle_state state) {
  check_context(handle, owner);
  const std::vector<sycl::device> devices = owner.get_devices();
  return make_state<BundleState>(state, owner, devices,
                                 std::vector{make_state<ImageState>(Image{{}, opencl::share(handle), devices})});
}

sycl::kernel adopt(_cl_kernel* handle, const sycl::context& owner) {
  _cl_program* program = translating([&] { return opencl::describe(handle).program; });
  return internals::make<sycl::kernel>(make_state<KernelState>(adopt(program, owner, sycl::bundle_state::executable),
                                                               std::nullopt, opencl::share(handle)));
}

_cl_mem* buffer_for(const sycl::queue& owner, void* pointer, std::size_t bytes, std::size_t& offset) {
  core::BufferPart part = translating([&] { return core::buffer_for(state_of(owner).core->device(), pointer, bytes); });
  offset = part.offset;
  return part.buffer.release();
}

std::shared_ptr<void> pointer_for(const sycl::queue& owner, _cl_mem* handle) {
  return translating([&] { return core::pointer_for(state_of(owner).core->device(), handle); });
}

std::size_t elements_in(_cl_mem* handle, const sycl::context& owner, std::size_t element_size) {
  check_context(handle, owner);
  const std::size_t bytes = translating([&] { return opencl::size_of(handle); });
  if (bytes % element_size != 0)
    fail(sycl::errc::invalid, "The cl_mem has " + std::to_string(bytes) + " bytes, which is not a whole number of " +
                                  std::to_string(element_size) + "-byte elements.");
  return bytes / element_size;
}

void mirror(const shared_state& buffer, _cl_mem* handle, const sycl::context& owner, sycl::event available) {
  core::Buffer& contents = live_state<BufferState>(buffer).storage->core;
  const core::Requirement all{.buffer = &contents, .access = core::Access::discard, .end = contents.bytes()};
  translating(&owner, [&] {
    const auto courier = std::make_shared<Courier>(handle, owner);
    if (core_of(available) && core::status(core_of(available)) != core::Status::complete) {
      const auto fetch = [courier, bytes = all.end](std::span<void* const> addresses) {
        try {
          courier->read(addresses[0], bytes);
        } catch (const core::Error&) {
          // No queue of the user's is there to take the error, and to go on would be to go on with no data.
          print_error("make_buffer could not read its cl_mem", std::current_exception());
          std::terminate();
        }
      };
      const sycl::queue helper(owner, owner.get_devices()[0]);
      state_of(helper).core->submit(
          {.host_task = fetch, .requirements = {&all, 1}, .dependencies = {&core_of(available), 1}});
    } else {
      courier->read(core::HostAccess(all).address(), all.end);
    }
    set_final_writer(buffer, new Courier(handle, owner));
  });
}

} // namespace spoke::detail
