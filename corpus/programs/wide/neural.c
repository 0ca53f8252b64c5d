/* Inference microkernels. A batch, and any stride, counts bytes. */
#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ADVANCE(p, bytes) ((__typeof__(p))((uintptr_t)(p) + (bytes)))

struct bounds { float min, max; };
struct requant { int32_t multiplier; uint32_t shift; int16_t zero_point; int8_t min, max; };
union convert_params {
  struct { float scale; int32_t zero_point; } scalar;
  struct { float scale, magic; int32_t magic_less_zero; } biased;
};

static inline float clampf(float v, const struct bounds *b) { return fminf(fmaxf(v, b->min), b->max); }
static inline uint32_t bits_of(float f) { uint32_t u; memcpy(&u, &f, 4); return u; }

static inline int8_t requantise(int32_t acc, const struct requant *q) {
  int64_t v = (((int64_t)acc * q->multiplier + (INT64_C(1) << (q->shift - 1))) >> q->shift) + q->zero_point;
  return (int8_t)(v < q->min ? q->min : v > q->max ? q->max : v);
}

void f32_add_clamped(size_t batch, const float *a, const float *b, float *out, const struct bounds params[restrict static 1]) {
  assert(batch != 0);
  assert(batch % sizeof(float) == 0);
  assert(a != NULL && b != NULL && out != NULL);
  for (; batch >= 2 * sizeof(float); batch -= 2 * sizeof(float), a += 2, b += 2, out += 2) {
    const float v0 = a[0] + b[0], v1 = a[1] + b[1];
    out[0] = clampf(v0, params);
    out[1] = clampf(v1, params);
  }
  if (__builtin_expect(batch != 0, 0)) *out = clampf(*a + *b, params);
}

void f32_leaky_relu(size_t batch, const float *in, float *out, const float *slope) {
  assert(batch != 0 && batch % sizeof(float) == 0);
  do {
    const float v = *in++;
    *out++ = v < 0 ? v * *slope : v;
  } while ((batch -= sizeof(float)) != 0);
}

void f32_hard_swish(size_t batch, const float *in, float *out) {
  assert(batch % sizeof(float) == 0);
  for (; batch != 0; batch -= sizeof(float), in++) *out++ = *in * fminf(fmaxf(*in * (1.0f / 6) + 0.5f, 0), 1);
}

void f32_min_max(size_t batch, const float *in, float out[2]) {
  assert(batch >= sizeof(float));
  float lo = *in, hi = *in;
  for (size_t i = 1; i < batch / sizeof(float); i++) lo = fminf(lo, in[i]), hi = fmaxf(hi, in[i]);
  out[0] = lo, out[1] = hi;
}

void f32_softmax(size_t n, const float *in, float *out) {
  float top = in[0], sum = 0;
  for (size_t i = 1; i < n; i++) top = in[i] > top ? in[i] : top;
  for (size_t i = 0; i < n; i++) sum += out[i] = expf(in[i] - top);
  for (size_t i = 0; i < n; i++) out[i] /= sum;
}

void f32_rms_norm(int n, const float *in, const float *gain, float *out, float epsilon) {
  double squares = 0;
  for (int i = 0; i < n; i++) squares += (double)(in[i] * in[i]);
  const float scale = 1 / sqrtf((float)(squares / n) + epsilon);
  for (int i = 0; i < n; i++) out[i] = in[i] * scale * gain[i];
}

void f32_gemm_2x4(size_t mr, size_t nc, size_t kc, const float *a, size_t a_stride, const float *w, float *c,
                  size_t cm_stride, size_t cn_stride, const struct bounds *params) {
  assert(mr != 0 && mr <= 2);
  assert(nc != 0);
  assert(kc != 0 && kc % sizeof(float) == 0);
  const float *a1 = mr == 2 ? ADVANCE(a, a_stride) : a;
  float *c1 = mr == 2 ? ADVANCE(c, cm_stride) : c;
  do {
    float acc[2][4];
    for (int j = 0; j < 4; j++) acc[0][j] = acc[1][j] = *w++;
    for (size_t k = 0; k < kc / sizeof(float); k++, w += 4)
      for (int j = 0; j < 4; j++) acc[0][j] += a[k] * w[j], acc[1][j] += a1[k] * w[j];
    const size_t part = nc < 4 ? nc : 4;
    for (size_t j = 0; j < part; j++) c1[j] = clampf(acc[1][j], params), c[j] = clampf(acc[0][j], params);
    c = ADVANCE(c, cn_stride), c1 = ADVANCE(c1, cn_stride);
    nc -= part;
  } while (nc != 0);
}

void f32_depthwise_3(size_t channels, size_t width, const float **in, const float *weights, float *out,
                     intptr_t in_stride, size_t offset, const float *zero, const struct bounds *params) {
  assert(channels != 0 && width != 0);
  do {
    const float *row[3], *w = weights;
    for (int k = 0; k < 3; k++) row[k] = in[k] == zero ? zero : ADVANCE(in[k], offset);
    for (size_t c = 0; c < channels; c++, w += 4)
      *out++ = clampf(w[0] + row[0][c] * w[1] + row[1][c] * w[2] + row[2][c] * w[3], params);
    in = ADVANCE(in, in_stride);
  } while (--width != 0);
}

void u8_max_pool(size_t pixels, size_t window, size_t channels, const uint8_t **in, uint8_t *out) {
  assert(window != 0);
  for (; pixels != 0; pixels--, out += channels) {
    memcpy(out, *in++, channels);
    for (size_t k = 1; k < window; k++) {
      const uint8_t *row = *in++;
      for (size_t c = 0; c < channels; c++) out[c] = row[c] > out[c] ? row[c] : out[c];
    }
  }
}

void qs8_gemm_1x2(size_t nc, size_t kc, const int8_t *a, const void *w, int8_t *c, const struct requant *params) {
  assert(nc % 2 == 0 && kc != 0);
  for (; nc != 0; nc -= 2) {
    int32_t acc[2];
    memcpy(acc, w, sizeof acc);
    const int8_t *b = (const int8_t *)w + sizeof acc;
    for (size_t k = 0; k < kc; k++, b += 2) acc[0] += a[k] * b[0], acc[1] += a[k] * b[1];
    w = b;
    *c++ = requantise(acc[0], params);
    *c++ = requantise(acc[1], params);
  }
}

void qs8_multiply(size_t batch, const int8_t *a, const int8_t *b, int8_t *out, const struct requant *params) {
  assert(params->shift >= 1 && params->shift < 56);
  for (size_t i = 0; i < batch; i++) out[i] = requantise(a[i] * b[i], params);
}

void qs8_to_f32(size_t batch, const int8_t *in, float *out, const union convert_params *params) {
  const int32_t zero = params->scalar.zero_point;
  const float scale = params->scalar.scale;
  while (batch--) *out++ = (float)(*in++ - zero) * scale;
}

void f32_to_qu8(size_t batch, const float *in, uint8_t *out, const union convert_params *params) {
  assert(batch % sizeof(float) == 0);
  for (; batch != 0; batch -= sizeof(float)) {
    const float v = fminf(fmaxf(*in++ * params->biased.scale, -128), 127) + params->biased.magic;
    *out++ = (uint8_t)(bits_of(v) - params->biased.magic_less_zero);
  }
}

void f32_to_bf16(size_t n, const float *in, uint16_t *out) {
  for (size_t i = 0; i < n; i++) {
    const uint32_t u = bits_of(in[i]);
    out[i] = (u & 0x7fffffff) > 0x7f800000 ? u >> 16 | 64 : (u + 0x7fff + (u >> 16 & 1)) >> 16;
  }
}

void f16_scale(size_t n, const __fp16 *in, __fp16 *out, float scale) {
  for (size_t i = 0; i < n; i++) out[i] = in[i] * scale;
}

struct block4 { __fp16 scale; uint8_t nibbles[16]; };
struct block8 { __fp16 scale; int8_t values[32]; };

float q4_dot_q8(int n, const struct block4 *x, const struct block8 *y) {
  assert(n % 32 == 0);
  float sum = 0;
  for (int b = 0; b < n / 32; b++) {
    int dot = 0;
    for (int i = 0; i < 16; i++)
      dot += ((x[b].nibbles[i] & 15) - 8) * y[b].values[i] + ((x[b].nibbles[i] >> 4) - 8) * y[b].values[i + 16];
    sum += dot * (float)x[b].scale * (float)y[b].scale;
  }
  return sum;
}

void x32_pad_rows(size_t rows, size_t bytes, size_t before, const uint32_t *in, uint32_t *out, uint32_t fill) {
  assert(bytes % 4 == 0 && before % 4 == 0);
  for (; rows != 0; rows--) {
    for (size_t left = before; left != 0; left -= 4) *out++ = fill;
    for (size_t left = bytes; left != 0; left -= 4) *out++ = *in++;
  }
}
