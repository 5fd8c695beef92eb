// sycl::atomic: the atomics of SYCL 1.2.1, which atomic_ref replaces.
#pragma once

#include <spoke/detail/atomic_operations.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class T, access::address_space AddressSpace = access::address_space::global_space> class atomic {
public:
  using value_type = T;

  template <class Pointee, access::decorated Decoration>
  atomic(multi_ptr<Pointee, AddressSpace, Decoration> pointer) : address_(reinterpret_cast<T*>(pointer.get())) {}

  T load(memory_order order = memory_order::relaxed) const { return with(order).load(); }
  void store(T operand, memory_order order = memory_order::relaxed) const { with(order).store(operand); }
  bool compare_exchange_strong(T& expected, T desired, memory_order success = memory_order::relaxed,
                               memory_order failure = memory_order::relaxed) const {
    return with(spoke::detail::strongest(success, failure)).compare_exchange(expected, desired);
  }

#define SPOKE_FOR_EACH_UPDATE(apply)                                                                                   \
  apply(exchange) apply(fetch_add) apply(fetch_sub) apply(fetch_and) apply(fetch_or) apply(fetch_xor) apply(fetch_min) \
      apply(fetch_max)
#define SPOKE_MEMBER(name)                                                                                             \
  T name(T operand, memory_order order = memory_order::relaxed) const { return with(order).name(operand); }
  SPOKE_FOR_EACH_UPDATE(SPOKE_MEMBER)
#undef SPOKE_MEMBER

private:
  spoke::detail::atomic_access<T> with(memory_order order) const {
    return {address_, order,
            AddressSpace == access::address_space::local_space ? memory_scope::work_group : memory_scope::device};
  }

  T* address_;
};

template <class T, access::address_space Space>
T atomic_load(atomic<T, Space> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <class T, access::address_space Space>
bool atomic_compare_exchange_strong(atomic<T, Space> object, T& expected, typename atomic<T, Space>::value_type desired,
                                    memory_order success = memory_order::relaxed,
                                    memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

#define SPOKE_FUNCTION(name)                                                                                           \
  template <class T, access::address_space Space>                                                                      \
  auto atomic_##name(atomic<T, Space> object, typename atomic<T, Space>::value_type operand,                           \
                     memory_order order = memory_order::relaxed) {                                                     \
    return object.name(operand, order);                                                                                \
  }
SPOKE_FUNCTION(store)
SPOKE_FOR_EACH_UPDATE(SPOKE_FUNCTION)
#undef SPOKE_FUNCTION
#undef SPOKE_FOR_EACH_UPDATE

} // namespace sycl
