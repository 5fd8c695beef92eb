// An adopted context gets a twin of each of its devices, which is all that the rest of the runtime needs to know.
#include "runtime/core/interop.hpp"

#include "runtime/core/graph.hpp"
#include "runtime/core/immortal.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/workers.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/interop.hpp"

#include <algorithm>
#include <deque>
#include <map>

namespace spoke::core {
namespace {

struct Adopted {
  std::mutex mutex;
  std::map<_cl_context*, std::shared_ptr<Context>> by_handle;
  std::deque<opencl::Context> contexts;
  std::deque<opencl::Device> drivers;
  std::deque<Device> twins;
  /// Completing an event may start commands, which a driver's callback must not.
  Workers completers{1};
};

} // namespace

Device& device_with_id(_cl_device_id* id) {
  for (Device* device : devices())
    if (device->driver().id() == id) return *device;
  throw Error(ErrorKind::invalid,
              "this cl_device_id is not one of Spoke's devices; sub-devices never are.\n" + describe_devices());
}

_cl_context* driver_context(const Context& context) { return context.devices().front()->driver().context().handle(); }

std::shared_ptr<Context> adopt_context(_cl_context* handle) {
  const std::vector<_cl_device_id*> ids = opencl::devices_of(handle);
  std::vector<Device*> members(ids.size());
  std::ranges::transform(ids, members.begin(), [](_cl_device_id* id) { return &device_with_id(id); });
  if (const auto& own = default_context(Context(members).platform()); driver_context(*own) == handle) return own;

  auto& adopted = immortal<Adopted>();
  const std::lock_guard lock(adopted.mutex);
  std::shared_ptr<Context>& known = adopted.by_handle[handle];
  if (known) return known;
  opencl::Context& context =
      adopted.contexts.emplace_back(members[0]->driver().context().platform(), ids, opencl::share(handle));
  for (Device*& member : members) {
    opencl::FoundDevice found{member->driver().id(), member->capabilities()};
    member = &adopted.twins.emplace_back(*member, adopted.drivers.emplace_back(context, std::move(found)));
  }
  return known = std::make_shared<Context>(std::move(members));
}

EventPtr adopt_events(std::span<_cl_event* const> handles, Device& device) {
  std::vector<EventPtr> parts;
  for (_cl_event* handle : handles) {
    const EventPtr part = parts.emplace_back(std::make_shared<Event>());
    Graph().open(part, {});
    opencl::call_when_complete(handle, [part] { immortal<Adopted>().completers.run([part] { Graph().close(part); }); });
  }
  const auto all = std::make_shared<Event>();
  all->device = &device;
  Graph().add(all, {}, parts);
  return all;
}

opencl::Handle<_cl_event> driver_event_for(const EventPtr& event) {
  if (event->is_issued() && !event->is_complete()) {
    event->stream->pin(*event);
    if (event->driver_events.last) return opencl::share(event->driver_events.last.get());
  }
  opencl::Handle<_cl_event> stand_in = opencl::make_user_event(event->device->driver().context().handle());
  if (event->is_complete()) {
    opencl::complete_user_event(stand_in.get());
    return stand_in;
  }
  Work work;
  work.task = [kept = std::shared_ptr(opencl::share(stand_in.get()))] { opencl::complete_user_event(kept.get()); };
  Graph().add(std::make_shared<Event>(), std::move(work), {&event, 1});
  return stand_in;
}

} // namespace spoke::core
