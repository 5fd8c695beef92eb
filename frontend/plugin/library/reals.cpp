// The functions of <cmath> and <cstdlib> that are not one OpenCL.std instruction with the same operands.
#include <spoke/detail/device_builtin.hpp>

namespace spoke::library {

template <class Integer> struct Division {
  Integer quotient;
  Integer remainder;
};

static int clamped(long exponent) {
  return exponent < -100000 ? -100000 : exponent > 100000 ? 100000 : static_cast<int>(exponent);
}

#define SPOKE_REAL_FUNCTIONS(Real, f)                                                                                  \
  Real frexp##f(Real x, int* exponent) { return SPOKE_BUILTIN(Real, "ocl.frexp", x, exponent); }                       \
  Real modf##f(Real x, Real* whole) { return SPOKE_BUILTIN(Real, "ocl.modf", x, whole); }                              \
  Real remquo##f(Real x, Real y, int* quotient) { return SPOKE_BUILTIN(Real, "ocl.remquo", x, y, quotient); }          \
  Real lgamma##f##_r(Real x, int* sign) { return SPOKE_BUILTIN(Real, "ocl.lgamma_r", x, sign); }                       \
  void sincos##f(Real x, Real* sine, Real* cosine) { *sine = SPOKE_BUILTIN(Real, "ocl.sincos", x, cosine); }           \
  Real scalbn##f(Real x, int exponent) { return __builtin_ldexp##f(x, exponent); }                                     \
  Real scalbln##f(Real x, long exponent) { return __builtin_ldexp##f(x, clamped(exponent)); }                          \
  Real nearbyint##f(Real x) { return __builtin_rint##f(x); }                                                           \
  Real nan##f(const char*) { return __builtin_nan##f(""); }                                                            \
  long lround##f(Real x) { return static_cast<long>(__builtin_round##f(x)); }                                          \
  long llround##f(Real x) { return lround##f(x); }                                                                     \
  long lrint##f(Real x) { return static_cast<long>(__builtin_rint##f(x)); }                                            \
  long llrint##f(Real x) { return lrint##f(x); }

extern "C" {

SPOKE_REAL_FUNCTIONS(float, f)
SPOKE_REAL_FUNCTIONS(double, )

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long llabs(long x) { return labs(x); }
Division<int> div(int x, int y) { return {x / y, x % y}; }
Division<long> ldiv(long x, long y) { return {x / y, x % y}; }
Division<long> lldiv(long x, long y) { return ldiv(x, y); }

} // extern "C"

} // namespace spoke::library
