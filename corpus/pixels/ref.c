#include "pixels.h"

void average_c(uint8_t *dst, const uint8_t *a, const uint8_t *b, int width) {
  for (int x = 0; x < width; x++) dst[x] = (a[x] + b[x] + 1) >> 1;
}

void blend_c(uint16_t *dst, const uint16_t *src, int weight, int width) {
  for (int x = 0; x < width; x++)
    dst[x] = (src[x] * weight + dst[x] * ((1 << WEIGHT_BITS) - weight)) >> WEIGHT_BITS;
}

void gamma_c(uint8_t *dst, const uint8_t *src, size_t n) {
  for (size_t i = 0; i < n; i++) dst[i] = gamma_table[src[i] >> 4];
}

void invert_c(uint8_t *dst, const uint8_t *src, int width) {
  for (int x = 0; x < width; x++) dst[x] = 255 - src[x];
}

void reciprocal_c(float *dst, const float *src, long n) {
  for (long i = 0; i < n; i++) dst[i] = 1.0f / src[i];
}
