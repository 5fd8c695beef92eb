// Queues, their shortcuts, and the delivery of asynchronous errors.
#include "runtime/sycl/command_group.hpp"
#include "runtime/sycl/context_state.hpp"
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"
#include "runtime/sycl/queue_state.hpp"

#include <cstdio>

namespace spoke::detail {
namespace {

[[noreturn]] void report_and_terminate(const std::vector<std::exception_ptr>& errors) {
  for (const std::exception_ptr& error : errors) print_error("asynchronous error", error);
  std::fputs("Spoke: ending the program. To handle such errors, give the queue an async_handler.\n", stderr);
  std::terminate();
}

std::exception_ptr translated(const std::exception_ptr& error, const sycl::context& context) {
  try {
    std::rethrow_exception(error);
  } catch (const core::Error& ours) {
    return std::make_exception_ptr(to_exception(ours, &context));
  } catch (...) {
    return error;
  }
}

core::Queue::Options options_for(const sycl::context& context, const sycl::async_handler& on_errors,
                                 const sycl::property_list& properties, _cl_command_queue* adopted) {
  const auto deliver =
      [context, handler = on_errors ? on_errors : state_of(context).on_errors](std::vector<std::exception_ptr> errors) {
        for (std::exception_ptr& error : errors) error = translated(error, context);
        if (!handler) report_and_terminate(errors);
        handler(internals::make<sycl::exception_list>(std::move(errors)));
      };
  return {.in_order = properties.has_property<sycl::property::queue::in_order>(),
          .profiling = properties.has_property<sycl::property::queue::enable_profiling>(),
          .on_errors = deliver,
          .adopted = adopted};
}

/// Submits the group that `describe` fills in.
template <class Describe> sycl::event submit_to(const sycl::queue& queue, event_span after, Describe describe) {
  CommandGroup group(state_of(queue));
  for (const sycl::event& dependency : std::span(after.first, after.count)) group.depend_on(dependency);
  describe(group);
  return group.submit();
}

template <class... Parameters, class... Arguments>
sycl::event shortcut(const sycl::queue& queue, event_span after, void (sycl::handler::*action)(Parameters...),
                     Arguments... arguments) {
  return submit_to(queue, after, [&](CommandGroup& group) { (group.handler().*action)(arguments...); });
}

} // namespace

QueueState::QueueState(sycl::context owner, core::Device& device, const sycl::async_handler& on_errors,
                       sycl::property_list given, _cl_command_queue* adopted)
    : context(std::move(owner)), properties(std::move(given)), core(translating(&context, [&] {
        return std::make_shared<core::Queue>(core_of(context), core_of(context)->member(device),
                                             options_for(context, on_errors, properties, adopted));
      })) {}

QueueState::~QueueState() {
  try {
    core->report_last_errors();
  } catch (...) {
    print_error("asynchronous error of a queue that was being destroyed", std::current_exception());
  }
}

sycl::queue queue_over(std::shared_ptr<core::Queue> existing) {
  auto context =
      internals::make<sycl::context>(make_state<ContextState>(existing->context(), nullptr, sycl::property_list()));
  return internals::make<sycl::queue>(make_state<QueueState>(std::move(context), std::move(existing)));
}

event_span span_of(const std::vector<sycl::event>& events) noexcept { return {events.data(), events.size()}; }

} // namespace spoke::detail

namespace sycl {

using namespace spoke::detail;

queue::queue(const property_list& properties) : queue(device(), properties) {}
queue::queue(const async_handler& on_errors, const property_list& properties)
    : queue(device(), on_errors, properties) {}
queue::queue(const device& target, const property_list& properties) : queue(target, async_handler(), properties) {}
queue::queue(const device& target, const async_handler& on_errors, const property_list& properties)
    : queue(default_context_of(target), target, on_errors, properties) {}
queue::queue(const context& owner, const device& target, const property_list& properties)
    : queue(owner, target, async_handler(), properties) {}
queue::queue(const context& owner, const device& target, const async_handler& on_errors,
             const property_list& properties)
    : state_(make_state<QueueState>(owner, core_of(target), on_errors, properties)) {}

context queue::get_context() const { return state_of(*this).context; }
device queue::get_device() const { return wrap(state_of(*this).core->device()); }
bool queue::is_in_order() const { return state_of(*this).core->options().in_order; }
const property_list& queue::properties() const noexcept { return state_as<QueueState>(state_).properties; }

context info::queue::context::of(const sycl::queue& subject) { return subject.get_context(); }
device info::queue::device::of(const sycl::queue& subject) { return subject.get_device(); }

void queue::wait() {
  const QueueState& state = state_of(*this);
  translating(&state.context, [&] { state.core->wait(); });
}

void queue::wait_and_throw() {
  wait();
  throw_asynchronous();
}

void queue::throw_asynchronous() {
  const QueueState& state = state_of(*this);
  translating(&state.context, [&] { state.core->report_errors(); });
}

event queue::submit_group(callback<void, handler&> function, events after, const queue* secondary) {
  const auto describe = [&](CommandGroup& group) { function(group.handler()); };
  try {
    return submit_to(*this, after, describe);
  } catch (const exception&) {
    if (!secondary) throw;
  }
  return submit_to(*secondary, after, describe);
}

event queue::launch(const kernel_launch& kernel, events after) {
  return submit_to(*this, after, [&](CommandGroup& group) { group.add(to_command(kernel)); });
}

event queue::fill_memory(void* destination, const void* pattern, std::size_t pattern_size, std::size_t count,
                         events after) {
  return shortcut(*this, after, &handler::fill_memory, destination, pattern, pattern_size, count);
}

event queue::memcpy(void* destination, const void* source, std::size_t bytes) {
  return shortcut(*this, {}, &handler::memcpy, destination, source, bytes);
}
event queue::memcpy(void* destination, const void* source, std::size_t bytes, event after) {
  return shortcut(*this, {&after, 1}, &handler::memcpy, destination, source, bytes);
}
event queue::memcpy(void* destination, const void* source, std::size_t bytes, const std::vector<event>& after) {
  return shortcut(*this, span_of(after), &handler::memcpy, destination, source, bytes);
}

event queue::memset(void* destination, int value, std::size_t bytes) {
  return shortcut(*this, {}, &handler::memset, destination, value, bytes);
}
event queue::memset(void* destination, int value, std::size_t bytes, event after) {
  return shortcut(*this, {&after, 1}, &handler::memset, destination, value, bytes);
}
event queue::memset(void* destination, int value, std::size_t bytes, const std::vector<event>& after) {
  return shortcut(*this, span_of(after), &handler::memset, destination, value, bytes);
}

event queue::prefetch(const void* pointer, std::size_t bytes) {
  return shortcut(*this, {}, &handler::prefetch, pointer, bytes);
}
event queue::prefetch(const void* pointer, std::size_t bytes, event after) {
  return shortcut(*this, {&after, 1}, &handler::prefetch, pointer, bytes);
}
event queue::prefetch(const void* pointer, std::size_t bytes, const std::vector<event>& after) {
  return shortcut(*this, span_of(after), &handler::prefetch, pointer, bytes);
}

event queue::mem_advise(const void* pointer, std::size_t bytes, int advice) {
  return shortcut(*this, {}, &handler::mem_advise, pointer, bytes, advice);
}
event queue::mem_advise(const void* pointer, std::size_t bytes, int advice, event after) {
  return shortcut(*this, {&after, 1}, &handler::mem_advise, pointer, bytes, advice);
}
event queue::mem_advise(const void* pointer, std::size_t bytes, int advice, const std::vector<event>& after) {
  return shortcut(*this, span_of(after), &handler::mem_advise, pointer, bytes, advice);
}

} // namespace sycl
