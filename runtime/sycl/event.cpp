// Events and their profiling information.
#include "runtime/sycl/errors.hpp"
#include "runtime/sycl/event_state.hpp"

namespace spoke::detail {

sycl::event wrap(core::EventPtr event, std::span<const core::EventPtr> dependencies) {
  shared_state state = make_state<EventState>();
  state_as<EventState>(state).core = std::move(event);
  state_as<EventState>(state).waits_for.assign(dependencies.begin(), dependencies.end());
  return internals::make<sycl::event>(std::move(state));
}

namespace {

const core::EventPtr& profiled(const sycl::event& event) {
  if (!core_of(event))
    fail(sycl::errc::invalid, "A default-constructed event has no profiling information. Use one from a queue made "
                              "with property::queue::enable_profiling.");
  return core_of(event);
}

} // namespace
} // namespace spoke::detail

namespace sycl {

using namespace spoke::detail;
namespace core = spoke::core;

event::event() : state_(make_state<EventState>()) {}

// get_wait_list() wraps a command's event anew, so two states can stand for one command.
const void* event::command() const noexcept {
  const void* const submitted = state_.get() ? state_as<EventState>(state_).core.get() : nullptr;
  return submitted ? submitted : state_.get();
}

std::vector<event> event::get_wait_list() {
  std::vector<event> events;
  for (const auto& dependency : live_state<EventState>(state_).waits_for)
    if (core::EventPtr alive = dependency.lock()) events.push_back(wrap(std::move(alive)));
  return events;
}

void event::wait() {
  if (core_of(*this)) translating([&] { core::wait(core_of(*this)); });
}

void event::wait(const std::vector<event>& events) {
  for (event each : events) each.wait();
}

void event::wait_and_throw() {
  wait();
  if (!core_of(*this)) return;
  for (const event& dependency : get_wait_list()) translating([&] { core::report_errors(core_of(dependency)); });
  translating([&] { core::report_errors(core_of(*this)); });
}

void event::wait_and_throw(const std::vector<event>& events) {
  wait(events);
  for (event each : events) each.wait_and_throw();
}

namespace info {

event_command_status event::command_execution_status::of(const sycl::event& subject) {
  if (!core_of(subject)) return event_command_status::complete;
  switch (translating([&] { return core::status(core_of(subject)); })) {
  case core::Status::submitted: return event_command_status::submitted;
  case core::Status::running: return event_command_status::running;
  case core::Status::complete: break;
  }
  return event_command_status::complete;
}

std::uint64_t event_profiling::command_submit::of(const sycl::event& subject) {
  return translating([&] { return core::submission_time(profiled(subject)); });
}

std::uint64_t event_profiling::command_start::of(const sycl::event& subject) {
  return translating([&] { return core::times(profiled(subject)).started; });
}

std::uint64_t event_profiling::command_end::of(const sycl::event& subject) {
  return translating([&] { return core::times(profiled(subject)).ended; });
}

} // namespace info

} // namespace sycl
