// Atomic operations on 32-bit and 64-bit objects, in kernels and on the host.
#pragma once

#include <spoke/detail/elements.hpp>
#include <sycl/memory_model.hpp>

namespace spoke::detail {

/// An object with the order and scope of one operation on it. The host always uses the strongest order.
template <class T> class atomic_access {
  using bits = unsigned_of_size<sizeof(T)>;
  using aliasing_bits __attribute__((may_alias)) = bits;

public:
  atomic_access(T* address, sycl::memory_order order, sycl::memory_scope scope)
      : address_(address), order_(static_cast<int>(order)), scope_(static_cast<int>(scope)) {}

  T load() const {
    return from_bits(SPOKE_ON_DEVICE() ? SPOKE_BUILTIN(bits, "atomic.load", word(), scope_, order_)
                                       : __atomic_load_n(word(), __ATOMIC_SEQ_CST));
  }
  void store(T value) const {
    if (SPOKE_ON_DEVICE())
      SPOKE_BUILTIN(void, "atomic.store", word(), scope_, order_, to_bits(value));
    else
      __atomic_store_n(word(), to_bits(value), __ATOMIC_SEQ_CST);
  }
  T exchange(T value) const {
    return from_bits(SPOKE_ON_DEVICE() ? SPOKE_BUILTIN(bits, "atomic.xchg", word(), scope_, order_, to_bits(value))
                                       : __atomic_exchange_n(word(), to_bits(value), __ATOMIC_SEQ_CST));
  }
  bool compare_exchange(T& expected, T desired) const {
    const bits wanted = to_bits(expected);
    const bits found = SPOKE_ON_DEVICE()
                           ? SPOKE_BUILTIN(bits, "atomic.cmpxchg", word(), scope_, order_, wanted, to_bits(desired))
                           : __sync_val_compare_and_swap(word(), wanted, to_bits(desired));
    expected = from_bits(found);
    return found == wanted;
  }

#define SPOKE_UPDATE(name, if_signed, if_unsigned, if_floating, on_host)                                               \
  T name(T operand) const {                                                                                            \
    if (!SPOKE_ON_DEVICE()) return update_on_host([operand](T old) { return on_host; });                               \
    if constexpr (std::is_floating_point_v<T>)                                                                         \
      return SPOKE_BUILTIN(T, "atomic." if_floating, address_, scope_, order_, operand);                               \
    else if constexpr (std::is_signed_v<T>)                                                                            \
      return SPOKE_BUILTIN(T, "atomic." if_signed, address_, scope_, order_, operand);                                 \
    else                                                                                                               \
      return SPOKE_BUILTIN(T, "atomic." if_unsigned, address_, scope_, order_, operand);                               \
  }
  SPOKE_UPDATE(fetch_add, "add", "add", "fadd", static_cast<wrapping>(old) + static_cast<wrapping>(operand))
  SPOKE_UPDATE(fetch_sub, "sub", "sub", "fsub", static_cast<wrapping>(old) - static_cast<wrapping>(operand))
  SPOKE_UPDATE(fetch_min, "min", "umin", "fmin", operand < old ? operand : old)
  SPOKE_UPDATE(fetch_max, "max", "umax", "fmax", old < operand ? operand : old)
#undef SPOKE_UPDATE

  T fetch_and(T operand) const {
    return SPOKE_ON_DEVICE() ? SPOKE_BUILTIN(T, "atomic.and", address_, scope_, order_, operand)
                             : __atomic_fetch_and(address_, operand, __ATOMIC_SEQ_CST);
  }
  T fetch_or(T operand) const {
    return SPOKE_ON_DEVICE() ? SPOKE_BUILTIN(T, "atomic.or", address_, scope_, order_, operand)
                             : __atomic_fetch_or(address_, operand, __ATOMIC_SEQ_CST);
  }
  T fetch_xor(T operand) const {
    return SPOKE_ON_DEVICE() ? SPOKE_BUILTIN(T, "atomic.xor", address_, scope_, order_, operand)
                             : __atomic_fetch_xor(address_, operand, __ATOMIC_SEQ_CST);
  }

private:
  /// Atomic sums wrap around, even those of signed integers.
  using wrapping = std::conditional_t<std::is_integral_v<T>, bits, T>;

  aliasing_bits* word() const { return reinterpret_cast<aliasing_bits*>(address_); }
  static bits to_bits(T value) { return __builtin_bit_cast(bits, value); }
  static T from_bits(bits value) { return __builtin_bit_cast(T, value); }

  template <class Function> T update_on_host(const Function& function) const {
    T old = load();
    while (!compare_exchange(old, static_cast<T>(function(old)))) {
    }
    return old;
  }

  T* address_;
  int order_;
  int scope_;
};

/// The one order that serves both outcomes of a compare-and-exchange.
constexpr sycl::memory_order strongest(sycl::memory_order success, sycl::memory_order failure) {
  if (success == sycl::memory_order::release && failure == sycl::memory_order::acquire)
    return sycl::memory_order::acq_rel;
  return success < failure ? failure : success;
}

} // namespace spoke::detail
