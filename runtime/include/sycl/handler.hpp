// The handler of a command group: it gathers one action, with the buffers and events that it needs.
#pragma once

#include <spoke/detail/kernel_argument.hpp>
#include <spoke/detail/reduction_hook.hpp>
#include <sycl/accessor.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/event.hpp>
#include <sycl/interop_handle.hpp>
#include <sycl/kernel.hpp>

#include <memory>
#include <vector>

namespace spoke::detail {

class CommandGroup;

class SPOKE_API host_work {
public:
  host_work() = default;
  host_work(const host_work&) = delete;
  host_work& operator=(const host_work&) = delete;
  virtual ~host_work();
  virtual void run(sycl::interop_handle handle) = 0;
};

template <class Function> class host_function final : public host_work {
public:
  explicit host_function(Function function) : function_(std::move(function)) {}
  void run([[maybe_unused]] sycl::interop_handle handle) override {
    if constexpr (std::is_invocable_v<Function&>)
      function_();
    else
      function_(std::move(handle));
  }

private:
  Function function_;
};

template <sycl::access_mode Mode>
inline constexpr bool can_read = Mode != sycl::access_mode::write && Mode != sycl::access_mode::discard_write;

/// Throws errc::invalid if the product does not fit in size_t.
SPOKE_API std::size_t bytes_of(std::size_t count, std::size_t element_size);

} // namespace spoke::detail

namespace sycl {

class SPOKE_API handler {
public:
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;

  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  void require(accessor<T, D, Mode, Target, P> needed) {
    require_record(record_of(needed));
  }
  void depends_on(event dependency);
  void depends_on(const std::vector<event>& dependencies);

  template <class Name = void, class Kernel> SPOKE_LAUNCHES void single_task(const Kernel& kernel) {
    launch(spoke::detail::describe_launch<Name, spoke::detail::task_invoker>(kernel, {}));
  }

  // One overload for each number of dimensions, so that an integer or a braced list can be the range.
  template <class Name = void, class... Rest> SPOKE_LAUNCHES void parallel_for(range<1> space, Rest&&... rest) {
    launch_over<Name>(space, static_cast<Rest&&>(rest)...);
  }
  template <class Name = void, class... Rest> SPOKE_LAUNCHES void parallel_for(range<2> space, Rest&&... rest) {
    launch_over<Name>(space, static_cast<Rest&&>(rest)...);
  }
  template <class Name = void, class... Rest> SPOKE_LAUNCHES void parallel_for(range<3> space, Rest&&... rest) {
    launch_over<Name>(space, static_cast<Rest&&>(rest)...);
  }
  template <class Name = void, int Dimensions, class... Rest>
  SPOKE_LAUNCHES void parallel_for(nd_range<Dimensions> space, Rest&&... rest) {
    launch_over<Name>(space, static_cast<Rest&&>(rest)...);
  }

  template <class Name = void, class Kernel, int Dimensions>
  SPOKE_LAUNCHES void parallel_for_work_group(range<Dimensions> groups, const Kernel& kernel) {
    using namespace spoke::detail;
    launch_groups(describe_launch<Name, work_group_invoker<Dimensions>>(kernel, shape_of(groups)));
  }
  template <class Name = void, class Kernel, int Dimensions>
  SPOKE_LAUNCHES void parallel_for_work_group(range<Dimensions> groups, range<Dimensions> group_size,
                                              const Kernel& kernel) {
    using namespace spoke::detail;
    launch_groups(
        describe_launch<Name, work_group_invoker<Dimensions>>(kernel, shape_of(nd_range(groups, group_size))));
  }

  void use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle);
  template <auto& Id> void set_specialization_constant(spoke::detail::specialization_t<Id> value) {
    set_constant(&Id, __builtin_addressof(value), sizeof value);
  }
  template <auto& Id> spoke::detail::specialization_t<Id> get_specialization_constant() const {
    return *static_cast<const spoke::detail::specialization_t<Id>*>(constant(&Id));
  }

  // These are for a kernel from make_kernel, which parallel_for takes too.
  void single_task(const kernel& foreign) { launch_foreign(foreign, {}); }
  template <class T> void set_arg(int index, T&& value) { set_argument(index, spoke::detail::to_argument(value)); }
  template <class... Ts> void set_args(Ts&&... values) {
    [[maybe_unused]] int index = 0;
    (set_arg(index++, values), ...);
  }

  template <class Function> void host_task(Function&& function) {
    using stored = std::decay_t<Function>;
    adopt_host_task(new spoke::detail::host_function<stored>(static_cast<Function&&>(function)));
  }

  void memcpy(void* destination, const void* source, std::size_t bytes);
  template <class T> void copy(const T* source, T* destination, std::size_t count) {
    memcpy(destination, source, spoke::detail::bytes_of(count, sizeof(T)));
  }
  void memset(void* destination, int value, std::size_t bytes);
  template <class T> void fill(void* destination, const T& pattern, std::size_t count) {
    fill_memory(destination, __builtin_addressof(pattern), sizeof(T), count);
  }
  void prefetch(const void* pointer, std::size_t bytes);
  void mem_advise(const void* pointer, std::size_t bytes, int advice);

  template <class T, int D, access_mode Mode, target Target, access::placeholder P, class U>
  void copy(accessor<T, D, Mode, Target, P> source, U* destination) {
    copy_out(source_record(source), destination, nullptr);
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P, class U>
  void copy(accessor<T, D, Mode, Target, P> source, std::shared_ptr<U> destination) {
    copy_out(source_record(source), destination.get(), destination);
  }
  template <class U, class T, int D, access_mode Mode, target Target, access::placeholder P>
  void copy(const U* source, accessor<T, D, Mode, Target, P> destination) {
    copy_in(source, destination_record(destination), nullptr);
  }
  template <class U, class T, int D, access_mode Mode, target Target, access::placeholder P>
  void copy(std::shared_ptr<U> source, accessor<T, D, Mode, Target, P> destination) {
    copy_in(source.get(), destination_record(destination), source);
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P, class ToT, int ToD,
            access_mode ToMode, target ToTarget, access::placeholder ToP>
  void copy(accessor<T, D, Mode, Target, P> source, accessor<ToT, ToD, ToMode, ToTarget, ToP> destination) {
    copy_between(source_record(source), destination_record(destination));
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  void update_host(accessor<T, D, Mode, Target, P> source) {
    update_host_record(record_of(source));
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  void fill(accessor<T, D, Mode, Target, P> destination, const spoke::detail::as_given<T>& pattern) {
    fill_record(destination_record(destination), __builtin_addressof(pattern));
  }

private:
  friend struct spoke::detail::internals;
  friend class queue;
  using record = spoke::detail::accessor_record;

  handler(spoke::detail::internals, spoke::detail::CommandGroup& group) noexcept : state_(group) {}

  template <class Name, class Space, class First, class... Rest>
  SPOKE_LAUNCHES void launch_over(const Space& space, First&& first, Rest&&... rest) {
    using namespace spoke::detail;
    if constexpr (std::is_same_v<std::decay_t<First>, kernel>) {
      static_assert(sizeof...(Rest) == 0, "a kernel object takes its arguments from set_arg");
      launch_foreign(first, shape_of(space));
    } else if constexpr (sizeof...(Rest) == 0) {
      launch(describe_launch<Name, invoker_for<Space>>(first, shape_of(space)));
    } else if constexpr (std::is_convertible_v<First, id<Space::dimensions>>) {
      launch_at_offset<Name>(space, first, rest...);
    } else {
      begin_action("parallel_for");
      reduction_launcher<Name>::launch(*this, space, static_cast<First&&>(first), static_cast<Rest&&>(rest)...);
    }
  }

  template <class Name, int Dimensions, class Kernel>
  SPOKE_LAUNCHES void launch_at_offset(const range<Dimensions>& space, spoke::detail::as_given<id<Dimensions>> offset,
                                       const Kernel& kernel) {
    using namespace spoke::detail;
    const offset_closure<Kernel, Dimensions> closure{kernel, offset};
    launch(describe_launch<kernel_name<Name, Kernel>, offset_range_invoker<Dimensions>>(closure, shape_of(space)));
  }

  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  static record* record_of(const accessor<T, D, Mode, Target, P>& given) {
    static_assert(Target != target::local && Target != target::host_buffer, "this needs an accessor for a command");
    return spoke::detail::internals::state(given).handle.get();
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  static record* source_record(const accessor<T, D, Mode, Target, P>& given) {
    static_assert(spoke::detail::can_read<Mode>, "the source of a copy must be an accessor that can read");
    return record_of(given);
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  static record* destination_record(const accessor<T, D, Mode, Target, P>& given) {
    static_assert(Mode != access_mode::read, "the destination of a copy or fill must be an accessor that can write");
    return record_of(given);
  }

  void begin_action(const char* name);
  void launch(const spoke::detail::kernel_launch& kernel);
  /// The shape counts work-groups, and has their size only if the user gave one.
  void launch_groups(spoke::detail::kernel_launch kernel);
  void launch_foreign(const kernel& foreign, const spoke::detail::launch_shape& shape);
  void set_argument(int index, const spoke::detail::kernel_argument& argument);
  void set_constant(const void* id, const void* value, std::size_t bytes);
  const void* constant(const void* id) const;
  void adopt_host_task(spoke::detail::host_work* work);
  void fill_memory(void* destination, const void* pattern, std::size_t pattern_size, std::size_t count);
  void require_record(record* needed);
  void copy_out(record* source, void* destination, std::shared_ptr<const void> owner);
  void copy_in(const void* source, record* destination, std::shared_ptr<const void> owner);
  void copy_between(record* source, record* destination);
  void update_host_record(record* source);
  void fill_record(record* destination, const void* pattern);

  // The group is on the stack of the call to submit.
  spoke::detail::CommandGroup& state_;
};

} // namespace sycl
