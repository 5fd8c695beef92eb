// A queue: submits commands to one device.
#pragma once

#include <sycl/context.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/handler.hpp>

namespace spoke::detail {

/// A view of the events that a shortcut waits for.
struct event_span {
  const sycl::event* first = nullptr;
  std::size_t count = 0;
};

SPOKE_API event_span span_of(const std::vector<sycl::event>& events) noexcept;

} // namespace spoke::detail

namespace sycl {

class SPOKE_API queue {
  using events = spoke::detail::event_span;

public:
  explicit queue(const property_list& properties = {});
  explicit queue(const async_handler& on_errors, const property_list& properties = {});
  explicit queue(const device& target, const property_list& properties = {});
  explicit queue(const device& target, const async_handler& on_errors, const property_list& properties = {});
  explicit queue(const context& owner, const device& target, const property_list& properties = {});
  explicit queue(const context& owner, const device& target, const async_handler& on_errors,
                 const property_list& properties = {});

  template <class Selector, spoke::detail::if_selector<Selector> = 0>
  explicit queue(const Selector& selector, const property_list& properties = {})
      : queue(device(selector), properties) {}
  template <class Selector, spoke::detail::if_selector<Selector> = 0>
  explicit queue(const Selector& selector, const async_handler& on_errors, const property_list& properties = {})
      : queue(device(selector), on_errors, properties) {}
  // Unconstrained, since asking whether a generic asynchronous handler is a selector would be a hard error.
  template <class Selector>
  explicit queue(const context& owner, const Selector& selector, const property_list& properties = {})
      : queue(owner, select_in(owner, selector), properties) {}
  template <class Selector>
  explicit queue(const context& owner, const Selector& selector, const async_handler& on_errors,
                 const property_list& properties = {})
      : queue(owner, select_in(owner, selector), on_errors, properties) {}

  backend get_backend() const noexcept { return backend::opencl; }
  context get_context() const;
  device get_device() const;
  bool is_in_order() const;
  SPOKE_ANSWERS_QUERIES
  SPOKE_PROPERTIES_FROM(properties())

  template <class Function> event submit(Function function) {
    return submit_group({spoke::detail::internals{}, function}, {}, nullptr);
  }
  /// If this queue refuses the command, the function runs again, for the secondary queue.
  template <class Function> event submit(Function function, const queue& secondary) {
    return submit_group({spoke::detail::internals{}, function}, {}, &secondary);
  }

  void wait();
  void wait_and_throw();
  void throw_asynchronous();

  template <class Name = void, class Kernel> SPOKE_LAUNCHES event single_task(const Kernel& kernel) {
    return launch(spoke::detail::describe_launch<Name, spoke::detail::task_invoker>(kernel, {}), {});
  }
  template <class Name = void, class Kernel> SPOKE_LAUNCHES event single_task(event after, const Kernel& kernel) {
    return launch(spoke::detail::describe_launch<Name, spoke::detail::task_invoker>(kernel, {}), {&after, 1});
  }
  template <class Name = void, class Kernel>
  SPOKE_LAUNCHES event single_task(const std::vector<event>& after, const Kernel& kernel) {
    return launch(spoke::detail::describe_launch<Name, spoke::detail::task_invoker>(kernel, {}),
                  spoke::detail::span_of(after));
  }

// One pair for each number of dimensions, so that an integer or a braced list can be the range. The first of a pair
// also takes an event or a vector of them; the second is there for a braced list of events.
#define SPOKE_PARALLEL_FOR(Space, ...)                                                                                 \
  template <class Name = void, __VA_ARGS__> SPOKE_LAUNCHES event parallel_for(Space space, Rest&&... rest) {           \
    return launch_over<Name>({}, space, static_cast<Rest&&>(rest)...);                                                 \
  }                                                                                                                    \
  template <class Name = void, __VA_ARGS__>                                                                            \
  SPOKE_LAUNCHES event parallel_for(Space space, const std::vector<event>& after, Rest&&... rest) {                    \
    return launch_over<Name>(spoke::detail::span_of(after), space, static_cast<Rest&&>(rest)...);                      \
  }
  SPOKE_PARALLEL_FOR(range<1>, class... Rest)
  SPOKE_PARALLEL_FOR(range<2>, class... Rest)
  SPOKE_PARALLEL_FOR(range<3>, class... Rest)
  SPOKE_PARALLEL_FOR(nd_range<Dimensions>, int Dimensions, class... Rest)
#undef SPOKE_PARALLEL_FOR

  event memcpy(void* destination, const void* source, std::size_t bytes);
  event memcpy(void* destination, const void* source, std::size_t bytes, event after);
  event memcpy(void* destination, const void* source, std::size_t bytes, const std::vector<event>& after);

  template <class T> event copy(const T* source, T* destination, std::size_t count) {
    return memcpy(destination, source, spoke::detail::bytes_of(count, sizeof(T)));
  }
  template <class T> event copy(const T* source, T* destination, std::size_t count, event after) {
    return memcpy(destination, source, spoke::detail::bytes_of(count, sizeof(T)), std::move(after));
  }
  template <class T> event copy(const T* source, T* destination, std::size_t count, const std::vector<event>& after) {
    return memcpy(destination, source, spoke::detail::bytes_of(count, sizeof(T)), after);
  }

  event memset(void* destination, int value, std::size_t bytes);
  event memset(void* destination, int value, std::size_t bytes, event after);
  event memset(void* destination, int value, std::size_t bytes, const std::vector<event>& after);

  template <class T> event fill(void* destination, const T& pattern, std::size_t count) {
    return fill_memory(destination, __builtin_addressof(pattern), sizeof(T), count, {});
  }
  template <class T> event fill(void* destination, const T& pattern, std::size_t count, event after) {
    return fill_memory(destination, __builtin_addressof(pattern), sizeof(T), count, {&after, 1});
  }
  template <class T>
  event fill(void* destination, const T& pattern, std::size_t count, const std::vector<event>& after) {
    return fill_memory(destination, __builtin_addressof(pattern), sizeof(T), count, spoke::detail::span_of(after));
  }

  event prefetch(const void* pointer, std::size_t bytes);
  event prefetch(const void* pointer, std::size_t bytes, event after);
  event prefetch(const void* pointer, std::size_t bytes, const std::vector<event>& after);

  event mem_advise(const void* pointer, std::size_t bytes, int advice);
  event mem_advise(const void* pointer, std::size_t bytes, int advice, event after);
  event mem_advise(const void* pointer, std::size_t bytes, int advice, const std::vector<event>& after);

  /// Either side or both may be a placeholder accessor; the other may be a pointer or a std::shared_ptr.
  template <class Source, class Destination>
  auto copy(Source source, Destination destination)
      -> decltype(std::declval<handler&>().copy(source, destination), event()) {
    return submit([&](handler& group) { group.copy(source, destination); });
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  event update_host(accessor<T, D, Mode, Target, P> source) {
    return submit([&](handler& group) { group.update_host(source); });
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  event fill(accessor<T, D, Mode, Target, P> destination, const spoke::detail::as_given<T>& pattern) {
    return submit([&](handler& group) { group.fill(destination, pattern); });
  }

private:
  SPOKE_IDENTIFIED_BY(queue, state_.get())
  queue(spoke::detail::internals, spoke::detail::shared_state state) noexcept : state_(std::move(state)) {}

  template <class Selector> static device select_in(const context& owner, const Selector& selector) {
    return spoke::detail::internals::make<device>(spoke::detail::select_by_score(selector, &owner));
  }

  template <class Name, class Space, class First, class... Rest>
  SPOKE_LAUNCHES event launch_over(events after, const Space& space, First&& first, Rest&&... rest) {
    using namespace spoke::detail;
    if constexpr (sizeof...(Rest) == 0) {
      return launch(describe_launch<Name, invoker_for<Space>>(first, shape_of(space)), after);
    } else if constexpr (std::is_convertible_v<First, const event&>) {
      const event& dependency = static_cast<First&&>(first);
      return launch_after<Name>(after, {&dependency, 1}, space, static_cast<Rest&&>(rest)...);
    } else if constexpr (std::is_same_v<std::decay_t<First>, std::vector<event>>) {
      return launch_after<Name>(after, span_of(first), space, static_cast<Rest&&>(rest)...);
    } else {
      auto function = [&](handler& group) {
        group.parallel_for<Name>(space, static_cast<First&&>(first), static_cast<Rest&&>(rest)...);
      };
      return submit_group({internals{}, function}, after, nullptr);
    }
  }

  template <class Name, class Space, class... Rest>
  SPOKE_LAUNCHES event launch_after(events earlier, events after, const Space& space, Rest&&... rest) {
    if (earlier.first)
      spoke::detail::fail(errc::invalid, "parallel_for takes one event or one list of events. Write {first, second}.");
    return launch_over<Name>(after, space, static_cast<Rest&&>(rest)...);
  }

  const property_list& properties() const noexcept;
  event submit_group(spoke::detail::callback<void, handler&> function, events after, const queue* secondary);
  event launch(const spoke::detail::kernel_launch& kernel, events after);
  event fill_memory(void* destination, const void* pattern, std::size_t pattern_size, std::size_t count, events after);

  spoke::detail::shared_state state_;
};

} // namespace sycl

namespace spoke::detail {
template <> inline constexpr property_owner property_owner_of<sycl::queue> = property_owner::queue;
} // namespace spoke::detail

template <> struct std::hash<sycl::queue> : spoke::detail::identity_hash {};
