// The C functions behind std::complex. Each precision computes in itself, as many devices have no double.
#include <spoke/detail/device_builtin.hpp>

namespace spoke::library {

#define SPOKE_UNARY(name)                                                                                              \
  template <class Real> Real name(Real x) { return SPOKE_BUILTIN(Real, "ocl." #name, x); }
#define SPOKE_BINARY(name)                                                                                             \
  template <class Real> Real name(Real x, Real y) { return SPOKE_BUILTIN(Real, "ocl." #name, x, y); }
SPOKE_UNARY(asinh)
SPOKE_UNARY(cos)
SPOKE_UNARY(cosh)
SPOKE_UNARY(exp)
SPOKE_UNARY(fabs)
SPOKE_UNARY(log)
SPOKE_UNARY(log1p)
SPOKE_UNARY(sin)
SPOKE_UNARY(sinh)
SPOKE_UNARY(sqrt)
SPOKE_UNARY(tan)
SPOKE_BINARY(atan2)
SPOKE_BINARY(copysign)
SPOKE_BINARY(fmax)
SPOKE_BINARY(fmin)
SPOKE_BINARY(hypot)

template <class Real> constexpr Real infinity = __builtin_inff();
template <class Real> bool is_infinite(Real x) { return fabs(x) == infinity<Real>; }
template <class Real> bool is_finite(Real x) { return fabs(x) < infinity<Real>; }
template <class Real> Real scaled(Real x, int exponent) { return SPOKE_BUILTIN(Real, "ocl.ldexp", x, exponent); }

// Passed and returned as the C type of the same two members is.
template <class Real> struct Complex {
  Real re;
  Real im;

  bool is_nan() const { return __builtin_isnan(re) && __builtin_isnan(im); }
  bool has_infinity() const { return is_infinite(re) || is_infinite(im); }
  bool is_bounded() const { return is_finite(re) && is_finite(im); }
  Real larger() const { return fmax(fabs(re), fabs(im)); }
  Complex times(Complex w) const { return {re * w.re - im * w.im, re * w.im + im * w.re}; }
  Complex times(Real factor) const { return {re * factor, im * factor}; }
  Complex times_i() const { return {-im, re}; }
  Complex over_i() const { return {im, -re}; }
  Complex conjugate() const { return {re, -im}; }

  // An infinite number as a finite one that points the same way, and any other without its NaNs.
  Complex direction() const {
    const auto part = [&](Real x) {
      return has_infinity() ? copysign(Real(is_infinite(x)), x) : __builtin_isnan(x) ? copysign(Real(0), x) : x;
    };
    return {part(re), part(im)};
  }

  int exponent() const { return is_finite(larger()) && larger() != 0 ? SPOKE_BUILTIN(int, "ocl.ilogb", larger()) : 0; }
  Complex shifted(int by) const { return {scaled(re, by), scaled(im, by)}; }
};

// An infinite operand gives an infinite result, even where the plain formula gives NaN.
template <class Real> Complex<Real> product(Complex<Real> z, Complex<Real> w) {
  const Complex<Real> plain = z.times(w);
  const bool overflows = z.has_infinity() || w.has_infinity() || is_infinite(z.larger() * w.larger());
  return plain.is_nan() && overflows ? z.direction().times(w.direction()).times(infinity<Real>) : plain;
}

// Both operands are scaled to near 1, so that only the result can overflow.
template <class Real> Complex<Real> quotient(Complex<Real> z, Complex<Real> w) {
  const Complex<Real> divisor = w.shifted(-w.exponent());
  const Complex<Real> top = z.shifted(-z.exponent()).times(divisor.conjugate());
  const Real bottom = divisor.re * divisor.re + divisor.im * divisor.im;
  const auto plain = Complex<Real>{top.re / bottom, top.im / bottom}.shifted(z.exponent() - w.exponent());
  if (!plain.is_nan()) return plain;
  if (w.re == 0 && w.im == 0) return z.times(copysign(infinity<Real>, w.re));
  if (z.has_infinity() && w.is_bounded()) return z.direction().times(w.conjugate()).times(infinity<Real>);
  return w.has_infinity() && z.is_bounded() ? z.times(w.direction().conjugate()).times(Real(0)) : plain;
}

template <class Real> Complex<Real> projection(Complex<Real> z) {
  return z.has_infinity() ? Complex<Real>{infinity<Real>, copysign(Real(0), z.im)} : z;
}

template <class Real> Complex<Real> exponential(Complex<Real> z) {
  if (z.im == 0) return {exp(z.re), z.im};
  if (is_infinite(z.re) && !is_finite(z.im)) return z.re < 0 ? Complex<Real>{0, 0} : Complex<Real>{z.re, z.im - z.im};
  const Complex<Real> turn{cos(z.im), sin(z.im)};
  const Real size = exp(z.re);
  return is_infinite(size) ? turn.times(exp(z.re / 2)).times(exp(z.re / 2)) : turn.times(size);
}

template <class Real> Complex<Real> logarithm(Complex<Real> z) {
  const Real large = z.larger();
  const Real small = fmin(fabs(z.re), fabs(z.im));
  // Near the unit circle the logarithm of the rounded length would be all error.
  const bool is_near_one = z.is_bounded() && large > Real(0.5) && large < 2;
  return {is_near_one ? log1p((large - 1) * (large + 1) + small * small) / 2 : log(hypot(z.re, z.im)),
          atan2(z.im, z.re)};
}

template <class Real> Complex<Real> root(Complex<Real> z) {
  if (is_infinite(z.im)) return {infinity<Real>, z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const int half_exponent = z.exponent() / 2;
  const Complex<Real> near_one = z.shifted(-2 * half_exponent);
  const Real large = scaled(sqrt((fabs(near_one.re) + hypot(near_one.re, near_one.im)) / 2), half_exponent);
  const Real small = fabs(z.im) / (2 * large);
  return z.re < 0 ? Complex<Real>{small, copysign(large, z.im)} : Complex<Real>{large, copysign(small, z.im)};
}

template <class Real> Complex<Real> hyperbolic_sine(Complex<Real> z) {
  return {z.re == 0 ? z.re : sinh(z.re) * cos(z.im), z.im == 0 ? z.im : cosh(z.re) * sin(z.im)};
}

template <class Real> Complex<Real> hyperbolic_cosine(Complex<Real> z) {
  return {cosh(z.re) * cos(z.im), z.im == 0 ? copysign(Real(1), z.re) * z.im : sinh(z.re) * sin(z.im)};
}

template <class Real> Complex<Real> hyperbolic_tangent(Complex<Real> z) {
  if (fabs(z.re) > 20)
    return {copysign(Real(1), z.re), is_finite(z.im) ? 4 * sin(z.im) * cos(z.im) * exp(-2 * fabs(z.re)) : 0};
  const Real slope = tan(z.im);
  const Real stretch = 1 + slope * slope;
  const Real sine = sinh(z.re);
  const Real bottom = 1 + stretch * sine * sine;
  return {stretch * cosh(z.re) * sine / bottom, slope / bottom};
}

// The inverse functions go through the roots of 1 - z and 1 + z, which keeps the branch cuts and loses no digits.
template <class Real> Complex<Real> arc_sine(Complex<Real> z) {
  const Complex<Real> below = root(Complex<Real>{1 - z.re, -z.im});
  const Complex<Real> above = root(Complex<Real>{1 + z.re, z.im});
  return {atan2(z.re, below.times(above).re), asinh(below.conjugate().times(above).im)};
}

template <class Real> Complex<Real> arc_cosine(Complex<Real> z) {
  const Complex<Real> below = root(Complex<Real>{1 - z.re, -z.im});
  const Complex<Real> above = root(Complex<Real>{1 + z.re, z.im});
  return {2 * atan2(below.re, above.re), asinh(above.conjugate().times(below).im)};
}

template <class Real> Complex<Real> area_cosine(Complex<Real> z) {
  const Complex<Real> angle = arc_cosine(z);
  return {fabs(angle.im), copysign(angle.re, z.im)};
}

template <class Real> Complex<Real> area_tangent(Complex<Real> z) {
  const Real x = fabs(z.re);
  const Real distance = hypot(1 - x, z.im);
  return {copysign(log1p(4 * (x / distance) / distance) / 4, z.re),
          atan2(2 * z.im, (1 - x) * (1 + x) - z.im * z.im) / 2};
}

#define SPOKE_COMPLEX_FUNCTIONS(Real, f, mode)                                                                         \
  Complex<Real> __mul##mode##c3(Real a, Real b, Real c, Real d) { return product<Real>({a, b}, {c, d}); }              \
  Complex<Real> __div##mode##c3(Real a, Real b, Real c, Real d) { return quotient<Real>({a, b}, {c, d}); }             \
  Real cabs##f(Complex<Real> z) { return hypot(z.re, z.im); }                                                          \
  Real carg##f(Complex<Real> z) { return atan2(z.im, z.re); }                                                          \
  Complex<Real> cproj##f(Complex<Real> z) { return projection(z); }                                                    \
  Complex<Real> cexp##f(Complex<Real> z) { return exponential(z); }                                                    \
  Complex<Real> clog##f(Complex<Real> z) { return logarithm(z); }                                                      \
  Complex<Real> cpow##f(Complex<Real> z, Complex<Real> w) { return exponential(product(w, logarithm(z))); }            \
  Complex<Real> csqrt##f(Complex<Real> z) { return root(z); }                                                          \
  Complex<Real> csinh##f(Complex<Real> z) { return hyperbolic_sine(z); }                                               \
  Complex<Real> ccosh##f(Complex<Real> z) { return hyperbolic_cosine(z); }                                             \
  Complex<Real> ctanh##f(Complex<Real> z) { return hyperbolic_tangent(z); }                                            \
  Complex<Real> csin##f(Complex<Real> z) { return hyperbolic_sine(z.times_i()).over_i(); }                             \
  Complex<Real> ccos##f(Complex<Real> z) { return hyperbolic_cosine(z.times_i()); }                                    \
  Complex<Real> ctan##f(Complex<Real> z) { return hyperbolic_tangent(z.times_i()).over_i(); }                          \
  Complex<Real> casin##f(Complex<Real> z) { return arc_sine(z); }                                                      \
  Complex<Real> cacos##f(Complex<Real> z) { return arc_cosine(z); }                                                    \
  Complex<Real> catan##f(Complex<Real> z) { return area_tangent(z.times_i()).over_i(); }                               \
  Complex<Real> casinh##f(Complex<Real> z) { return arc_sine(z.times_i()).over_i(); }                                  \
  Complex<Real> cacosh##f(Complex<Real> z) { return area_cosine(z); }                                                  \
  Complex<Real> catanh##f(Complex<Real> z) { return area_tangent(z); }

extern "C" {

SPOKE_COMPLEX_FUNCTIONS(float, f, s)
SPOKE_COMPLEX_FUNCTIONS(double, , d)

} // extern "C"

} // namespace spoke::library
