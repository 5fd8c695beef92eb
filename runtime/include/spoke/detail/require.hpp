// A short way to constrain a template in C++17: template <class T, require<condition> = 0>.
#pragma once

#include <type_traits>

namespace spoke::detail {

template <bool Condition> using require = std::enable_if_t<Condition, int>;

} // namespace spoke::detail
