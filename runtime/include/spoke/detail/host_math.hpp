// The host's forms of the maths functions that the C library lacks. Extended precision absorbs their rounding errors.
#pragma once

namespace spoke::detail::host_math {

using wide = long double;
inline constexpr wide pi = 3.141592653589793238462643383279502884L;

inline wide sinpi(wide x) {
  // Reduce exactly to [-1/2, 1/2], so that whole numbers give zero.
  wide reduced = __builtin_remainderl(x, 2);
  if (__builtin_fabsl(reduced) > 0.5L) reduced = __builtin_copysignl(1, reduced) - reduced;
  return reduced == 0 ? __builtin_copysignl(0, x) : __builtin_sinl(pi * reduced);
}

inline wide cospi(wide x) { return __builtin_sinl(pi * (0.5L - __builtin_fabsl(__builtin_remainderl(x, 2)))); }

inline wide powr(wide x, wide y) {
  const bool undefined = x < 0 || __builtin_isunordered(x, y) || (y == 0 && (x == 0 || __builtin_isinf(x))) ||
                         (x == 1 && __builtin_isinf(y));
  return undefined ? __builtin_nanl("") : __builtin_powl(__builtin_fabsl(x), y);
}

inline wide rootn(wide x, int n) {
  const bool odd = n % 2 != 0;
  if (n == 0 || (x < 0 && !odd)) return __builtin_nanl("");
  const wide root = __builtin_powl(__builtin_fabsl(x), 1.0L / n);
  return odd ? __builtin_copysignl(root, x) : root;
}

/// The C library promises only three bits of the quotient, and SYCL seven.
inline wide remquo(wide x, wide y, int* quotient) {
  const wide step = __builtin_fabsl(y), reduced = __builtin_fmodl(__builtin_fabsl(x), 128 * step);
  const wide steps = (reduced - __builtin_remainderl(reduced, step)) / step;
  const int low_bits = steps > 0 ? static_cast<int>(__builtin_lroundl(steps) % 128) : 0;
  *quotient = (x < 0) == (y < 0) ? low_bits : -low_bits;
  return __builtin_remainderl(x, y);
}

inline wide maxmag(wide x, wide y) {
  if (__builtin_fabsl(x) > __builtin_fabsl(y)) return x;
  return __builtin_fabsl(y) > __builtin_fabsl(x) ? y : __builtin_fmaxl(x, y);
}

inline wide minmag(wide x, wide y) {
  if (__builtin_fabsl(x) < __builtin_fabsl(y)) return x;
  return __builtin_fabsl(y) < __builtin_fabsl(x) ? y : __builtin_fminl(x, y);
}

} // namespace spoke::detail::host_math
