/* What each hand-written kernel of this folder should compute. */
#include <stddef.h>
#include <stdint.h>

void copy_bytes(uint8_t *restrict dst, const uint8_t *restrict src, size_t n) {
  while (n--) *dst++ = *src++;
}

size_t string_length(const char *s) {
  size_t n = 0;
  while (s[n]) n++;
  return n;
}

void daxpy(long n, double alpha, const double *restrict x, double *restrict y) {
  for (long i = 0; i < n; i++) y[i] = __builtin_fma(alpha, x[i], y[i]);
}

unsigned sad_16x8(const uint8_t *a, int a_stride, const uint8_t *b, int b_stride) {
  unsigned sum = 0;
  for (int y = 0; y < 8; y++, a += a_stride, b += b_stride)
    for (int x = 0; x < 16; x++) sum += __builtin_abs(a[x] - b[x]);
  return sum;
}

void rgb_to_grey(uint8_t *restrict grey, const uint8_t *restrict rgb, int width) {
  for (int x = 0; x < width; x++, rgb += 3) grey[x] = (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) >> 8;
}

int32_t dot_s8(const int8_t *a, const int8_t *b, size_t n) {
  uint32_t sum = 0;
  for (size_t i = 0; i < n; i++) sum += a[i] * b[i];
  return (int32_t)sum;
}

void mix_q15(int16_t *restrict dst, const int16_t *restrict src, size_t n) {
  for (size_t i = 0; i < n; i++) {
    int sum = dst[i] + src[i];
    dst[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
  }
}

uint64_t digits_written;

void hex_encode(char *restrict out, const uint8_t *restrict in, size_t n) {
  digits_written += 2 * n;
  for (size_t i = 0; i < n; i++) {
    *out++ = "0123456789abcdef"[in[i] >> 4];
    *out++ = "0123456789abcdef"[in[i] & 15];
  }
}
