// The common parts of <math.h>, for double and for float.

#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#ifndef INFINITY
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#endif
#define M_E 2.71828182845904523536
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_SQRT2 1.41421356237309504880

#ifndef __cplusplus
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define signbit(x) __builtin_signbit(x)
#endif

double acos(double); float acosf(float);
double asin(double); float asinf(float);
double atan(double); float atanf(float);
double cos(double); float cosf(float);
double sin(double); float sinf(float);
double tan(double); float tanf(float);
double cosh(double); float coshf(float);
double sinh(double); float sinhf(float);
double tanh(double); float tanhf(float);
double exp(double); float expf(float);
double exp2(double); float exp2f(float);
double expm1(double); float expm1f(float);
double log(double); float logf(float);
double log2(double); float log2f(float);
double log10(double); float log10f(float);
double log1p(double); float log1pf(float);
double sqrt(double); float sqrtf(float);
double cbrt(double); float cbrtf(float);
double fabs(double); float fabsf(float);
double ceil(double); float ceilf(float);
double floor(double); float floorf(float);
double trunc(double); float truncf(float);
double round(double); float roundf(float);
double rint(double); float rintf(float);
double nearbyint(double); float nearbyintf(float);

double atan2(double, double); float atan2f(float, float);
double copysign(double, double); float copysignf(float, float);
double fdim(double, double); float fdimf(float, float);
double fmax(double, double); float fmaxf(float, float);
double fmin(double, double); float fminf(float, float);
double fmod(double, double); float fmodf(float, float);
double hypot(double, double); float hypotf(float, float);
double pow(double, double); float powf(float, float);
double remainder(double, double); float remainderf(float, float);

double fma(double, double, double); float fmaf(float, float, float);
double frexp(double, int *); float frexpf(float, int *);
double ldexp(double, int); float ldexpf(float, int);
double modf(double, double *); float modff(float, float *);
long lrint(double); long lrintf(float);
long lround(double); long lroundf(float);

#ifdef __cplusplus
}

// In C++ a function of floats gives a float. These are templates, so an integer still goes to the one for doubles.
#define __INLINE __attribute__((__always_inline__, __nodebug__)) inline
#define __IS_FLOAT class T, class = char[__is_same(T, float) ? 1 : -1]
#define __UNARY(f) template <__IS_FLOAT> __INLINE float f(T x) { return f##f(x); }
#define __BINARY(f) template <__IS_FLOAT> __INLINE float f(T x, T y) { return f##f(x, y); }
#define __TEST(f) template <class T> __INLINE bool f(T x) { return __builtin_##f(x); }
__UNARY(acos) __UNARY(asin) __UNARY(atan) __UNARY(cos) __UNARY(sin) __UNARY(tan) __UNARY(cosh) __UNARY(sinh)
__UNARY(tanh) __UNARY(exp) __UNARY(exp2) __UNARY(expm1) __UNARY(log) __UNARY(log2) __UNARY(log10) __UNARY(log1p)
__UNARY(sqrt) __UNARY(cbrt) __UNARY(fabs) __UNARY(ceil) __UNARY(floor) __UNARY(trunc) __UNARY(round) __UNARY(rint)
__UNARY(nearbyint)
__BINARY(atan2) __BINARY(copysign) __BINARY(fdim) __BINARY(fmax) __BINARY(fmin) __BINARY(fmod) __BINARY(hypot)
__BINARY(pow) __BINARY(remainder)
__TEST(isfinite) __TEST(isinf) __TEST(isnan) __TEST(signbit)
#endif
