/* Block operations of a video codec: costs, transforms, prediction and filters. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint8_t pixel;

static inline int clip3(int v, int lo, int hi) { return v < lo ? lo : v > hi ? hi : v; }

static inline unsigned sad(const pixel *a, intptr_t as, const pixel *b, intptr_t bs, int w, int h) {
  unsigned sum = 0;
  for (int y = 0; y < h; y++, a += as, b += bs)
    for (int x = 0; x < w; x++) sum += abs(a[x] - b[x]);
  return sum;
}

#define SAD(w, h)                                                                  \
  unsigned sad_##w##x##h(const pixel *a, intptr_t as, const pixel *b, intptr_t bs) { \
    return sad(a, as, b, bs, w, h);                                                \
  }
SAD(4, 4)
SAD(16, 16)

void sad_8x8_four(const pixel *src, int stride, const pixel *const refs[4], int ref_stride, uint32_t out[4]) {
  for (int i = 0; i < 4; i++) out[i] = sad(src, stride, refs[i], ref_stride, 8, 8);
}

uint32_t variance_16x8(const pixel *a, int as, const pixel *b, int bs, uint32_t *sse) {
  int sum = 0;
  *sse = 0;
  for (int y = 0; y < 8; y++)
    for (int x = 0; x < 16; x++) {
      int d = a[y * as + x] - b[y * bs + x];
      sum += d;
      *sse += d * d;
    }
  return *sse - (uint32_t)(((int64_t)sum * sum) >> 7);
}

uint64_t sse_deep(const uint16_t *a, int as, const uint16_t *b, int bs, int w, int h) {
  uint64_t sum = 0;
  for (int y = 0; y < h; y++, a += as, b += bs)
    for (int x = 0; x < w; x++) sum += (int64_t)(a[x] - b[x]) * (a[x] - b[x]);
  return sum;
}

static void hadamard4(int *v, int step) {
  int p = v[0] + v[step], q = v[0] - v[step], r = v[2 * step] + v[3 * step], s = v[2 * step] - v[3 * step];
  v[0] = p + r, v[step] = q + s, v[2 * step] = p - r, v[3 * step] = q - s;
}

int satd_4x4(const pixel *a, intptr_t as, const pixel *b, intptr_t bs) {
  int d[16], sum = 0;
  for (int i = 0; i < 16; i++) d[i] = a[(i >> 2) * as + (i & 3)] - b[(i >> 2) * bs + (i & 3)];
  for (int i = 0; i < 4; i++) hadamard4(d + 4 * i, 1);
  for (int i = 0; i < 4; i++) hadamard4(d + i, 4);
  for (int i = 0; i < 16; i++) sum += abs(d[i]);
  return sum >> 1;
}

void transpose_8x8(const pixel *src, int ss, pixel *dst, int ds) {
  for (int y = 0; y < 8; y++)
    for (int x = 0; x < 8; x++) dst[x * ds + y] = src[y * ss + x];
}

void subtract_block(int rows, int cols, int16_t *diff, ptrdiff_t ds, const pixel *src, ptrdiff_t ss,
                    const pixel *pred, ptrdiff_t ps) {
  for (int r = 0; r < rows; r++, diff += ds, src += ss, pred += ps)
    for (int c = 0; c < cols; c++) diff[c] = src[c] - pred[c];
}

static const int8_t basis8[8][4] = {{64, 64, 64, 64},   {89, 75, 50, 18},   {83, 36, -36, -83}, {75, -18, -89, -50},
                                    {64, -64, -64, 64}, {50, -89, 18, 75},  {36, -83, 83, -36}, {18, -50, 75, -89}};

static void dct8_pass(const int16_t *src, int16_t *dst, int shift) {
  for (int line = 0; line < 8; line++, src += 8)
    for (int k = 0; k < 8; k++) {
      int sum = 1 << (shift - 1);
      for (int i = 0; i < 4; i++) sum += basis8[k][i] * (k & 1 ? src[i] - src[7 - i] : src[i] + src[7 - i]);
      dst[8 * k + line] = (int16_t)(sum >> shift);
    }
}

void dct_8x8(const int16_t *src, int16_t *dst) {
  _Alignas(32) int16_t half[64];
  dct8_pass(src, half, 2);
  dct8_pass(half, dst, 9);
}

void idct_4x4_add(pixel *dst, int stride, int16_t block[16]) {
  int t[16];
  for (int i = 0; i < 4; i++) {
    const int16_t *r = block + 4 * i;
    int e = r[0] + r[2], f = r[0] - r[2], g = (r[1] >> 1) - r[3], h = r[1] + (r[3] >> 1);
    t[i] = e + h, t[4 + i] = f + g, t[8 + i] = f - g, t[12 + i] = e - h;
  }
  for (int i = 0; i < 4; i++) {
    const int *r = t + 4 * i;
    int e = r[0] + r[2] + 32, f = r[0] - r[2] + 32, g = (r[1] >> 1) - r[3], h = r[1] + (r[3] >> 1);
    int column[4] = {e + h, f + g, f - g, e - h};
    for (int y = 0; y < 4; y++) dst[y * stride + i] = clip3(dst[y * stride + i] + (column[y] >> 6), 0, 255);
  }
  memset(block, 0, 16 * sizeof *block);
}

int quantise_block(int16_t *coef, const uint16_t *scale, const uint16_t *bias, int count) {
  int last = -1;
  for (int i = 0; i < count; i++) {
    int level = (int)(((uint32_t)abs(coef[i]) + bias[i]) * scale[i] >> 16);
    coef[i] = (int16_t)(coef[i] < 0 ? -level : level);
    if (level) last = i;
  }
  return last + 1;
}

void zigzag_4x4(int16_t *restrict out, const int16_t *restrict in) {
  static const uint8_t order[16] = {0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15};
  for (int i = 0; i < 16; i++) out[i] = in[order[i]];
}

static const int8_t subpel_taps[4][8] = {
    {0, 0, 0, 64, 0, 0, 0, 0}, {-1, 3, -9, 57, 18, -6, 2, 0}, {-1, 4, -11, 40, 40, -11, 4, -1}, {0, 2, -6, 18, 57, -9, 3, -1}};

void interpolate_horizontal(const pixel *src, ptrdiff_t ss, pixel *dst, ptrdiff_t ds, int w, int h, int phase) {
  const int8_t *taps = subpel_taps[phase];
  for (src -= 3; h > 0; h--, src += ss, dst += ds)
    for (int x = 0; x < w; x++) {
      int sum = 32;
      for (int k = 0; k < 8; k++) sum += taps[k] * src[x + k];
      dst[x] = clip3(sum >> 6, 0, 255);
    }
}

void average_weighted(pixel *dst, ptrdiff_t stride, const int16_t *p, const int16_t *q, int w, int h, int weight) {
  do {
    for (int x = 0; x < w; x++) dst[x] = clip3((p[x] * weight + q[x] * (16 - weight) + 128) >> 8, 0, 255);
    p += w, q += w, dst += stride;
  } while (--h);
}

void predict_dc_16(pixel *dst, ptrdiff_t stride) {
  unsigned sum = 16;
  for (int i = 0; i < 16; i++) sum += dst[i - stride] + dst[i * stride - 1];
  for (int y = 0; y < 16; y++) memset(dst + y * stride, sum >> 5, 16);
}

void predict_planar_8(pixel *dst, ptrdiff_t stride, const pixel *top, const pixel *left) {
  for (int y = 0; y < 8; y++)
    for (int x = 0; x < 8; x++)
      dst[y * stride + x] = ((7 - x) * left[y] + (x + 1) * top[8] + (7 - y) * top[x] + (y + 1) * left[8] + 8) >> 4;
}

void deblock_edge(pixel *p, intptr_t stride, int alpha, int beta, const int8_t limits[4]) {
  for (int i = 0; i < 16; i++, p++) {
    int limit = limits[i / 4], p1 = p[-2 * stride], p0 = p[-stride], q0 = p[0], q1 = p[stride];
    if (limit < 0 || abs(p0 - q0) >= alpha || abs(p1 - p0) >= beta || abs(q1 - q0) >= beta) continue;
    int delta = clip3(((q0 - p0) * 4 + p1 - q1 + 4) >> 3, -limit, limit);
    p[-stride] = clip3(p0 + delta, 0, 255);
    p[0] = clip3(q0 - delta, 0, 255);
  }
}

void band_statistics(const pixel *rec, const int16_t *diff, int n, int32_t *sums, int32_t *counts) {
  for (int i = 0; i < n; i++) {
    sums[rec[i] >> 3] += diff[i];
    counts[rec[i] >> 3]++;
  }
}
