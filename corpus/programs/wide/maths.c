/* Elementary functions: a short path for ordinary arguments, and libm for the rest. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* Keeps the compiler from turning a table's loads into immediates. */
#define OPAQUE(p) ({ __typeof__(p) hidden = (p); __asm__("" : "+r"(hidden)); hidden; })
#define UNLIKELY(c) __builtin_expect(!!(c), 0)

static inline uint32_t to_u32(float f) { return (union { float f; uint32_t u; }){f}.u; }
static inline float to_f32(uint32_t u) { return (union { uint32_t u; float f; }){u}.f; }
static inline uint64_t to_u64(double f) { return (union { double f; uint64_t u; }){f}.u; }
static inline double to_f64(uint64_t u) { return (union { uint64_t u; double f; }){u}.f; }

static const struct { float shift, log2e, ln2_high, ln2_low, poly[5]; } exp_data = {
    0x1.8p23f, 1.44269504f, 0.693145752f, 1.42860677e-6f, {1.0f, 0.5f, 1.0f / 6, 1.0f / 24, 1.0f / 120}};
static const double quarter_powers[4] = {1.0, 1.189207115002721, 1.4142135623730951, 1.681792830507429};
const struct { double inverse, log; } log_table[4] = {
    {1 / 1.125, 0.11778303565638346}, {1 / 1.375, 0.3184537311185346}, {1 / 1.625, 0.4855078157817008}, {1 / 1.875, 0.6286086594223741}};

__attribute__((noinline, cold)) static float exp_special(float x) { return expf(x); }

float quick_expf(float x) {
  const __typeof__(exp_data) *d = OPAQUE(&exp_data);
  if (UNLIKELY((to_u32(x) & 0x7fffffff) > to_u32(87.0f))) return exp_special(x);
  float z = fmaf(x, d->log2e, d->shift), n = z - d->shift;
  float r = fmaf(-n, d->ln2_low, fmaf(-n, d->ln2_high, x)), p = d->poly[4];
  for (int i = 3; i >= 0; i--) p = fmaf(p, r, d->poly[i]);
  float scale = to_f32((to_u32(z) << 23) + 0x3f800000);
  return fmaf(p * r, scale, scale);
}

double quick_exp2(double x) {
  if (UNLIKELY(!(fabs(x) < 1000))) return exp2(x);
  double k = round(4 * x), r = (x - k / 4) * M_LN2;
  int64_t i = (int64_t)k;
  double scale = to_f64(to_u64(quarter_powers[i & 3]) + ((uint64_t)(i >> 2) << 52));
  return scale + scale * r * (1 + r * (0.5 + r * (1.0 / 6)));
}

double quick_log(double x) {
  uint64_t u = to_u64(x);
  if (UNLIKELY(u - 0x0010000000000000 >= 0x7fe0000000000000)) return log(x);
  int i = u >> 50 & 3, e = (int)(u >> 52) - 1023;
  double r = fma(to_f64(u & 0xfffffffffffff | to_u64(1)), log_table[i].inverse, -1), r2 = r * r;
  return e * M_LN2 + log_table[i].log + r + r2 * (-0.5 + r / 3 + r2 * (-0.25 + r * 0.2));
}

static inline float sin_reduced(float x) {
  float n = rintf(x * (float)M_1_PI), r = fmaf(n, 8.742278e-8f, fmaf(n, -3.14159274f, x)), r2 = r * r;
  float y = fmaf(r * r2, fmaf(r2, fmaf(r2, -1.0f / 5040, 1.0f / 120), -1.0f / 6), r);
  return to_f32(to_u32(y) ^ (uint32_t)(int32_t)n << 31);
}

void sin_array(float *restrict y, const float *restrict x, size_t n) {
  for (size_t i = 0; i < n; i++) y[i] = UNLIKELY(!(fabsf(x[i]) < 0x1p20f)) ? sinf(x[i]) : sin_reduced(x[i]);
}

void log2_array(float *y, const float *x, int n) {
  for (int i = 0; i < n; i++) {
    uint32_t u = to_u32(x[i]) - 0x3f2aaaab;
    float r = to_f32((u & 0x7fffff) + 0x3f2aaaab) - 1;
    y[i] = (float)((int32_t)u >> 23) + r * (1.442695f + r * (-0.721348f + r * 0.480898f));
  }
}

void tanh_array(float *y, const float *x, int n) {
  for (int i = 0; i < n; i++) {
    float v = fminf(fabsf(x[i]), 3), v2 = v * v;
    y[i] = copysignf(v * (27 + v2) / (27 + 9 * v2), x[i]);
  }
}

float quick_atan2f(float y, float x) {
  float ax = fabsf(x), ay = fabsf(y);
  if (UNLIKELY(ax == 0 || isinf(ax) || isnan(x + y))) return atan2f(y, x);
  float t = ay > ax ? ax / ay : ay / ax, a = t / (1 + 0.28f * t * t);
  if (ay > ax) a = (float)M_PI_2 - a;
  return copysignf(signbit(x) ? (float)M_PI - a : a, y);
}

void rsqrt_array(float *y, const float *x, size_t n) {
  for (size_t i = 0; i < n; i++) {
    float r = to_f32(0x5f375a86 - (to_u32(x[i]) >> 1));
    y[i] = r * (1.5f - 0.5f * x[i] * r * r);
  }
}

void hypot_array(double *out, const double *x, const double *y, size_t n) {
  for (size_t i = 0; i < n; i++) out[i] = sqrt(x[i] * x[i] + y[i] * y[i]);
}

void to_cartesian(double radius, double angle, double *x, double *y) {
  *x = radius * cos(angle);
  *y = radius * sin(angle);
}

double split_exponent(double x, int *e) {
  int field = to_u64(x) >> 52 & 0x7ff;
  if (field == 0 || field == 0x7ff) return frexp(x, e);
  *e = field - 1022;
  return to_f64(to_u64(x) & 0x800fffffffffffff | to_u64(0.5));
}

double power_int(double x, int n) {
  double r = 1;
  for (unsigned m = n < 0 ? -(unsigned)n : (unsigned)n; m; m >>= 1, x *= x)
    if (m & 1) r *= x;
  return n < 0 ? 1 / r : r;
}

double chebyshev(double x, const double *c, int degree) {
  double b1 = 0, b2 = 0;
  for (int k = degree; k > 0; k--) {
    double b = 2 * x * b1 - b2 + c[k];
    b2 = b1, b1 = b;
  }
  return x * b1 - b2 + c[0];
}

typedef struct { double high, low; } pair;

pair pair_multiply(pair a, pair b) {
  double p = a.high * b.high, e = fma(a.high, b.high, -p) + (a.high * b.low + a.low * b.high), s = p + e;
  return (pair){s, e - (s - p)};
}

float compensated_sum(const float *x, size_t n) {
  float sum = 0, lost = 0;
  for (size_t i = 0; i < n; i++) {
    float y = x[i] - lost, t = sum + y;
    lost = (t - sum) - y, sum = t;
  }
  return sum;
}

float half_to_float(uint16_t h) {
  uint32_t sign = (uint32_t)(h & 0x8000) << 16, rest = (uint32_t)(h & 0x7fff) << 13;
  return to_f32(sign | (rest >= 0x0f800000 ? rest | 0x7f800000 : to_u32(to_f32(rest) * 0x1p112f)));
}

void split_fraction(const float *x, int32_t *whole, float *fraction, int n) {
  for (int i = 0; i < n; i++) {
    float f = floorf(fmaxf(fminf(x[i], 1e9f), -1e9f));
    whole[i] = (int32_t)f;
    fraction[i] = x[i] - f;
  }
}
