/* Audio and radio filters, in floating and saturating fixed point. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int16_t q15;
typedef int32_t q31;
typedef struct { float re, im; } cfloat;
struct fir { uint16_t taps; float *state; const float *coefficients; };
struct biquad { float b0, b1, b2, a1, a2, z1, z2; };
struct delay { q15 line[64]; unsigned position; };

static inline q15 saturate16(int32_t v) { return v > INT16_MAX ? INT16_MAX : v < INT16_MIN ? INT16_MIN : (q15)v; }
static inline q31 saturate32(int64_t v) { return v > INT32_MAX ? INT32_MAX : v < INT32_MIN ? INT32_MIN : (q31)v; }

void add_q15(const q15 *a, const q15 *b, q15 *out, uint32_t n) {
  while (n--) *out++ = saturate16(*a++ + *b++);
}

void multiply_q31(const q31 *a, const q31 *b, q31 *out, uint32_t n) {
  for (uint32_t i = 0; i < n; i++) out[i] = saturate32(((int64_t)a[i] * b[i] + (1 << 30)) >> 31);
}

void shift_q15(q15 *x, int8_t bits, uint32_t n) {
  for (uint32_t i = 0; i < n; i++) x[i] = bits >= 0 ? saturate16(x[i] * (1 << bits)) : x[i] >> -bits;
}

int headroom_q15(const q15 *x, int n) {
  int peak = 0;
  for (int i = 0; i < n; i++) peak |= x[i] < 0 ? ~x[i] : x[i];
  return peak ? __builtin_clz(peak) - 17 : 15;
}

void float_to_q15(const float *in, q15 *out, size_t n) {
  for (size_t i = 0; i < n; i++) out[i] = (q15)lrintf(fmaxf(-32768, fminf(in[i] * 32768, 32767)));
}

void unpack_s24(const uint8_t *in, float *out, size_t n) {
  for (; n; n--, in += 3) *out++ = (int32_t)(in[0] << 8 | in[1] << 16 | (uint32_t)in[2] << 24) * 0x1p-31f;
}

void interleave(float *out, const float *const *planes, int channels, int frames) {
  for (int c = 0; c < channels; c++)
    for (int i = 0; i < frames; i++) out[i * channels + c] = planes[c][i];
}

void fir_f32(const struct fir *f, const float *in, float *out, uint32_t block) {
  memcpy(f->state + f->taps - 1, in, block * sizeof *in);
  for (uint32_t i = 0; i < block; i++) {
    float sum = 0;
    for (unsigned k = 0; k < f->taps; k++) sum += f->state[i + k] * f->coefficients[k];
    out[i] = sum;
  }
  memmove(f->state, f->state + block, (f->taps - 1u) * sizeof *in);
}

void decimate_q15(const q15 *in, const q15 *taps, int count, int factor, q15 *out, int n) {
  for (int i = 0; i < n; i++, in += factor) {
    int64_t sum = 1 << 14;
    for (int k = 0; k < count; k++) sum += in[-k] * taps[k];
    out[i] = saturate16(saturate32(sum >> 15));
  }
}

void biquad_cascade(struct biquad *s, int stages, float *x, int n) {
  for (; stages > 0; stages--, s++) {
    float z1 = s->z1, z2 = s->z2;
    for (int i = 0; i < n; i++) {
      float in = x[i], y = s->b0 * in + z1;
      z1 = s->b1 * in - s->a1 * y + z2;
      z2 = s->b2 * in - s->a2 * y;
      x[i] = y;
    }
    s->z1 = z1, s->z2 = z2;
  }
}

void echo_q15(struct delay *d, q15 *x, int n, q15 feedback) {
  for (int i = 0; i < n; i++) {
    q15 *slot = &d->line[d->position++ % 64];
    *slot = x[i] = saturate16(x[i] + (*slot * feedback >> 15));
  }
}

void autocorrelate(const float *x, int n, double *r, int lags) {
  for (int lag = 0; lag < lags; lag++) {
    r[lag] = 0;
    for (int i = lag; i < n; i++) r[lag] += (double)x[i] * x[i - lag];
  }
}

void lpc_restore(const int32_t *residual, int n, const int16_t *coefficients, int order, int shift, int32_t *x) {
  for (int i = 0; i < n; i++) {
    int64_t sum = 0;
    for (int k = 0; k < order; k++) sum += (int64_t)coefficients[k] * x[i - k - 1];
    x[i] = (int32_t)(residual[i] + (sum >> shift));
  }
}

void fft_radix2_pass(cfloat *x, const cfloat *twiddle, size_t half, size_t step) {
  for (size_t k = 0; k < half; k++, twiddle += step) {
    cfloat a = x[k], b = x[k + half];
    cfloat t = {b.re * twiddle->re - b.im * twiddle->im, b.re * twiddle->im + b.im * twiddle->re};
    x[k] = (cfloat){a.re + t.re, a.im + t.im};
    x[k + half] = (cfloat){a.re - t.re, a.im - t.im};
  }
}

void fft_radix4_q15(q15 *x, int groups) {
  for (; groups > 0; groups--, x += 8) {
    int ar = x[0] + x[4], ai = x[1] + x[5], br = x[0] - x[4], bi = x[1] - x[5];
    int cr = x[2] + x[6], ci = x[3] + x[7], dr = x[2] - x[6], di = x[3] - x[7];
    x[0] = (ar + cr) >> 2, x[1] = (ai + ci) >> 2, x[2] = (br + di) >> 2, x[3] = (bi - dr) >> 2;
    x[4] = (ar - cr) >> 2, x[5] = (ai - ci) >> 2, x[6] = (br - di) >> 2, x[7] = (bi + dr) >> 2;
  }
}

void bit_reverse_order(cfloat *x, unsigned log2n) {
  for (unsigned n = 1u << log2n, i = 1, j = 0; i < n; i++) {
    unsigned bit = n >> 1;
    for (; j & bit; bit >>= 1) j ^= bit;
    if (i < (j ^= bit)) {
      cfloat t = x[i];
      x[i] = x[j], x[j] = t;
    }
  }
}

void overlap_window(float *out, const float *previous, const float *current, const float *window, int half) {
  for (int i = 0, j = 2 * half - 1; i < half; i++, j--) {
    float p = previous[i], c = current[half - 1 - i];
    out[i] = p * window[j] - c * window[i];
    out[j] = p * window[i] + c * window[j];
  }
}

void mu_law_encode(const q15 *in, uint8_t *out, size_t n) {
  for (size_t i = 0; i < n; i++) {
    int size = in[i] < 0 ? -in[i] : in[i];
    size = (size > 32635 ? 32635 : size) + 132;
    int segment = 24 - __builtin_clz(size);
    out[i] = (uint8_t)~((in[i] < 0) << 7 | segment << 4 | (size >> (segment + 3) & 15));
  }
}
