/* Pixel rows and planes: conversion, scaling, filtering and blending. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct colour_matrix { int16_t y_gain, y_bias, v_to_r, u_to_g, v_to_g, u_to_b; };
struct plane { uint8_t *data; ptrdiff_t stride; int width, height; };

const struct colour_matrix matrix_sd = {298, 16, 409, 100, 208, 516};
const struct colour_matrix matrix_hd = {298, 16, 459, 55, 136, 541};
static const uint8_t dither4x4[4][4] = {{0, 4, 1, 5}, {6, 2, 7, 3}, {1, 5, 0, 4}, {7, 3, 6, 2}};

static inline uint8_t clamp255(int v) { return v < 0 ? 0 : v > 255 ? 255 : (uint8_t)v; }

static inline void yuv_pixel(int y, int u, int v, uint8_t *bgr, const struct colour_matrix *m) {
  int luma = (y - m->y_bias) * m->y_gain + 128;
  u -= 128;
  v -= 128;
  bgr[0] = clamp255((luma + u * m->u_to_b) >> 8);
  bgr[1] = clamp255((luma - u * m->u_to_g - v * m->v_to_g) >> 8);
  bgr[2] = clamp255((luma + v * m->v_to_r) >> 8);
}

void yuv422_to_bgra_row(const uint8_t *y, const uint8_t *u, const uint8_t *v, uint8_t *dst,
                        const struct colour_matrix *m, int width) {
  for (int x = 0; x < width - 1; x += 2) {
    yuv_pixel(y[0], *u, *v, dst, m);
    yuv_pixel(y[1], *u++, *v++, dst + 4, m);
    dst[3] = dst[7] = 255;
    y += 2;
    dst += 8;
  }
  if (width > 0 && (width & 1)) {
    yuv_pixel(*y, *u, *v, dst, m);
    dst[3] = 255;
  }
}

void nv12_to_bgr_row(const uint8_t *y, const uint8_t *uv, uint8_t *dst, int hd, int width) {
  const struct colour_matrix *m = hd ? &matrix_hd : &matrix_sd;
  for (int x = 0; x < width; x++) yuv_pixel(y[x], uv[x & ~1], uv[x | 1], dst + 3 * x, m);
}

void bgra_to_luma_row(const uint8_t *src, uint8_t *dst, int width) {
  for (int x = 0; x < width; x++, src += 4)
    dst[x] = (uint8_t)((25 * src[0] + 129 * src[1] + 66 * src[2] + 0x1080) >> 8);
}

void bgra_to_chroma_row(const uint8_t *top, int stride, uint8_t *u, uint8_t *v, int width) {
  const uint8_t *below = top + stride;
  for (int x = 0; x + 1 < width; x += 2, top += 8, below += 8) {
    int c[3];
    for (int k = 0; k < 3; k++) c[k] = (top[k] + top[k + 4] + below[k] + below[k + 4] + 2) >> 2;
    *u++ = (uint8_t)((112 * c[0] - 74 * c[1] - 38 * c[2] + 0x8080) >> 8);
    *v++ = (uint8_t)((112 * c[2] - 94 * c[1] - 18 * c[0] + 0x8080) >> 8);
  }
}

void bgra_to_565_dithered(const uint8_t *src, uint8_t *dst, int row, int width) {
  for (int x = 0; x < width; x++, src += 4) {
    int d = dither4x4[row & 3][x & 3];
    uint16_t p = (uint16_t)(clamp255(src[0] + d) >> 3 | (clamp255(src[1] + d) >> 2) << 5 |
                            (clamp255(src[2] + d) >> 3) << 11);
    memcpy(dst + 2 * x, &p, sizeof p);
  }
}

void split_uv_plane(const uint8_t *uv, int uv_stride, uint8_t *u, int u_stride, uint8_t *v,
                    int v_stride, int width, int height) {
  for (int y = 0; y < height; y++, uv += uv_stride, u += u_stride, v += v_stride)
    for (int x = 0; x < width; x++) {
      u[x] = uv[2 * x];
      v[x] = uv[2 * x + 1];
    }
}

/* A negative height turns the picture upside down. */
int copy_plane(const uint8_t *src, int src_stride, uint8_t *dst, int dst_stride, int width, int height) {
  if (!src || !dst || width <= 0 || height == 0) return -1;
  if (height < 0) {
    height = -height;
    src += (ptrdiff_t)(height - 1) * src_stride;
    src_stride = -src_stride;
  }
  if (src_stride == width && dst_stride == width) {
    width *= height;
    height = 1;
  }
  for (; height > 0; height--, src += src_stride, dst += dst_stride) memcpy(dst, src, width);
  return 0;
}

void mirror_row(const uint8_t *src, uint8_t *dst, int width) {
  for (int x = 0; x < width; x++) dst[x] = src[width - 1 - x];
}

void halve_row_box(const uint8_t *src, ptrdiff_t stride, uint8_t *dst, int dst_width) {
  const uint8_t *next = src + stride;
  for (int x = 0; x < dst_width; x++)
    dst[x] = (src[2 * x] + src[2 * x + 1] + next[2 * x] + next[2 * x + 1] + 2) >> 2;
}

/* x and dx are in 16.16 fixed point. */
void scale_cols_nearest(uint32_t *dst, const uint32_t *src, int dst_width, int x, int dx) {
  for (int j = 0; j < dst_width; j++, x += dx) dst[j] = src[x >> 16];
}

void scale_cols_linear(uint8_t *dst, const uint8_t *src, int dst_width, int x, int dx) {
  for (int j = 0; j < dst_width; j++, x += dx) {
    int a = src[x >> 16], b = src[(x >> 16) + 1];
    dst[j] = (uint8_t)(a + (((x & 0xffff) * (b - a) + 0x8000) >> 16));
  }
}

void mix_rows(uint8_t *dst, const uint8_t *src, ptrdiff_t stride, int width, int fraction) {
  if (fraction == 0) {
    memcpy(dst, src, width);
  } else if (fraction == 128) {
    for (int x = 0; x < width; x++) dst[x] = (src[x] + src[x + stride] + 1) >> 1;
  } else {
    for (int x = 0; x < width; x++)
      dst[x] = (src[x] * (256 - fraction) + src[x + stride] * fraction + 128) >> 8;
  }
}

static inline int div255(int v) { return (v + 128 + ((v + 128) >> 8)) >> 8; }

void blend_over_row(const uint8_t *front, uint8_t *back, int width) {
  for (int x = 0; x < width; x++, front += 4, back += 4) {
    int rest = 255 - front[3];
    for (int c = 0; c < 4; c++) back[c] = clamp255(front[c] + div255(back[c] * rest));
  }
}

void unpremultiply_row(uint8_t *p, int width) {
  for (; width > 0; width--, p += 4) {
    unsigned a = p[3];
    if (a == 0 || a == 255) continue;
    for (int c = 0; c < 3; c++) p[c] = clamp255((p[c] * 255 + a / 2) / a);
  }
}

void apply_curve(const struct plane *p, const uint8_t curve[256]) {
  for (int y = 0; y < p->height; y++) {
    uint8_t *row = p->data + y * p->stride;
    for (int x = 0; x < p->width; x++) row[x] = curve[row[x]];
  }
}

void convolve3x3(const struct plane *src, struct plane *dst, const int8_t kernel[9], int shift) {
  for (int y = 1; y < src->height - 1; y++)
    for (int x = 1; x < src->width - 1; x++) {
      int sum = 0;
      for (int k = 0; k < 9; k++) sum += kernel[k] * src->data[(y + k / 3 - 1) * src->stride + x + k % 3 - 1];
      dst->data[y * dst->stride + x] = clamp255(sum >> shift);
    }
}

void blur5_column(const uint16_t *const rows[5], uint32_t *dst, int width) {
  for (int x = 0; x < width; x++)
    dst[x] = rows[0][x] + 4 * rows[1][x] + 6 * rows[2][x] + 4 * rows[3][x] + rows[4][x];
}

void upsample_rows(uint8_t **in, uint8_t **out, int rows, unsigned out_width) {
  for (int r = 0; r < rows; r++) {
    const uint8_t *s = in[r];
    for (uint8_t *d = out[r], *end = d + out_width; d < end; d += 2) d[0] = d[1] = *s++;
  }
}

void integral_row(const uint8_t *src, const uint32_t *above, uint32_t *dst, int width) {
  uint32_t run = 0;
  for (int x = 0; x < width; x++) dst[x] = above[x] + (run += src[x]);
}

void undo_paeth(uint8_t *row, const uint8_t *above, size_t bytes) {
  for (size_t i = 3; i < bytes; i++) {
    int a = row[i - 3], b = above[i], c = above[i - 3];
    int pa = __builtin_abs(b - c), pb = __builtin_abs(a - c), pc = __builtin_abs(a + b - 2 * c);
    row[i] += pa <= pb && pa <= pc ? a : pb <= pc ? b : c;
  }
}
