// Shuffle, broadcast, reduction and scan across a sub-group, with the same contracts as those across a work-group.
#pragma once

#include <sycl/functional.hpp>
#include <sycl/half.hpp>
#include <sycl/sub_group.hpp>

namespace spoke::detail {

/// Sends any trivially copyable value through a function of 32-bit or 64-bit words.
template <class T, class Function> T through_words(T value, const Function& function) {
  using word = std::conditional_t<sizeof(T) % 8 == 0, std::uint64_t, std::uint32_t>;
  constexpr std::size_t count = (sizeof(T) + sizeof(word) - 1) / sizeof(word);
  word words[count] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for_each_index<count>([&](int i) { words[i] = function(words[i]); });
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

/// The value of another lane. It means nothing if there is no such lane.
template <class T> T shuffle(sycl::sub_group group, const T& x, unsigned lane) {
  const unsigned source = lane < group.get_max_local_range()[0] ? lane : group.get_local_linear_id();
  return through_words(
      x, [source](auto word) { return SPOKE_BUILTIN(decltype(word), "sub_group.shuffle", word, source); });
}

template <class T> T broadcast(sycl::sub_group, const T& x, unsigned source) {
  return through_words(
      x, [source](auto word) { return SPOKE_BUILTIN(decltype(word), "sub_group.broadcast", word, source); });
}

template <class Operation, class T>
inline constexpr bool has_sub_group_instruction =
    is_number<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8 &&
    (operation_of<Operation, T> == operation::plus || operation_of<Operation, T> == operation::minimum ||
     operation_of<Operation, T> == operation::maximum);

#define SPOKE_BY_TYPE(form, if_signed, if_unsigned, if_floating)                                                       \
  if constexpr (is_floating<T>)                                                                                        \
    return static_cast<T>(SPOKE_BUILTIN(wide, "sub_group." #form "." if_floating, operand));                           \
  else if constexpr (std::is_signed_v<T>)                                                                              \
    return static_cast<T>(SPOKE_BUILTIN(wide, "sub_group." #form "." if_signed, operand));                             \
  else                                                                                                                 \
    return static_cast<T>(SPOKE_BUILTIN(wide, "sub_group." #form "." if_unsigned, operand));
#define SPOKE_INSTRUCTION(form)                                                                                        \
  template <operation Op, class T> T form##_instruction(T x) {                                                         \
    using wide = decltype(+widened_t<T>{});                                                                            \
    const wide operand = x;                                                                                            \
    if constexpr (Op == operation::plus) {                                                                             \
      SPOKE_BY_TYPE(form, "iadd", "iadd", "fadd")                                                                      \
    } else if constexpr (Op == operation::minimum) {                                                                   \
      SPOKE_BY_TYPE(form, "smin", "umin", "fmin")                                                                      \
    } else {                                                                                                           \
      SPOKE_BY_TYPE(form, "smax", "umax", "fmax")                                                                      \
    }                                                                                                                  \
  }
SPOKE_INSTRUCTION(reduce)
SPOKE_INSTRUCTION(inclusive)
SPOKE_INSTRUCTION(exclusive)
#undef SPOKE_INSTRUCTION
#undef SPOKE_BY_TYPE

template <bool Inclusive, class T, class Operation>
T scan(sycl::sub_group group, const T& x, [[maybe_unused]] Operation op) {
  if constexpr (has_sub_group_instruction<Operation, T> && Inclusive) {
    return inclusive_instruction<operation_of<Operation, T>>(x);
  } else if constexpr (has_sub_group_instruction<Operation, T>) {
    const T before = exclusive_instruction<operation_of<Operation, T>>(x);
    // The instruction's identity is that of the wider type in which it works.
    return sizeof(T) < 4 && group.leader() ? sycl::known_identity_v<Operation, T> : before;
  } else {
    const unsigned lane = group.get_local_linear_id();
    T sum = x;
    for (unsigned distance = 1; distance < group.get_max_local_range()[0]; distance *= 2) {
      const T before = shuffle(group, sum, lane - distance);
      if (lane >= distance) sum = static_cast<T>(op(before, sum));
    }
    return Inclusive ? sum : shuffle(group, sum, lane - 1);
  }
}

template <class T, class Operation>
T reduce(sycl::sub_group group, const T& x, [[maybe_unused]] Operation op, unsigned count) {
  if constexpr (has_sub_group_instruction<Operation, T>)
    return reduce_instruction<operation_of<Operation, T>>(
        group.get_local_linear_id() < count ? x : sycl::known_identity_v<Operation, T>);
  else
    return broadcast(group, scan<true>(group, x, op), count == 0 ? 0 : count - 1);
}

inline bool any(sycl::sub_group, bool predicate) { return SPOKE_BUILTIN(bool, "sub_group.any", predicate); }

} // namespace spoke::detail
