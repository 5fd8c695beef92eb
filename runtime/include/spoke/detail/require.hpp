// A short way to constrain a template in C++17: template <class T, require<condition> = 0>.
#pragma once

#include <type_traits>

namespace spoke::detail {

template <bool Condition> using require = std::enable_if_t<Condition, int>;

/// Spelled through a trait so that nothing is deduced from it: a guide then takes its dimensions from the buffer alone,
/// and `{4, 4}` can be a range.
template <class T> using as_given = typename std::enable_if<true, T>::type;

} // namespace spoke::detail
