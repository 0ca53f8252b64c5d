/* Kernels in the Advanced SIMD intrinsics. */
#include <arm_neon.h>
#include <stddef.h>
#include <stdint.h>

uint32_t neon_sad_16(const uint8_t *a, int as, const uint8_t *b, int bs, int h) {
  uint16x8_t sum = vdupq_n_u16(0);
  for (; h > 0; h--, a += as, b += bs) sum = vpadalq_u8(sum, vabdq_u8(vld1q_u8(a), vld1q_u8(b)));
  return vaddlvq_u16(sum);
}

void neon_rgb_to_grey(const uint8_t *rgb, uint8_t *grey, int width) {
  for (; width >= 8; width -= 8, rgb += 24, grey += 8) {
    uint8x8x3_t p = vld3_u8(rgb);
    uint16x8_t sum = vmull_u8(p.val[0], vdup_n_u8(77));
    sum = vmlal_u8(vmlal_u8(sum, p.val[1], vdup_n_u8(150)), p.val[2], vdup_n_u8(29));
    vst1_u8(grey, vrshrn_n_u16(sum, 8));
  }
}

void neon_merge_uv(const uint8_t *u, const uint8_t *v, uint8_t *uv, int width) {
  int x = 0;
  for (; x + 16 <= width; x += 16) vst2q_u8(uv + 2 * x, ((uint8x16x2_t){{vld1q_u8(u + x), vld1q_u8(v + x)}}));
  for (; x < width; x++) uv[2 * x] = u[x], uv[2 * x + 1] = v[x];
}

void neon_halve_row(const uint8_t *src, ptrdiff_t stride, uint8_t *dst, int width) {
  for (int x = 0; x < width; x += 8, src += 16)
    vst1_u8(dst + x, vrshrn_n_u16(vpadalq_u8(vpaddlq_u8(vld1q_u8(src)), vld1q_u8(src + stride)), 2));
}

void neon_sharpen(const uint8_t *src, uint8_t *dst, int width) {
  for (int x = 0; x < width; x += 8) {
    uint8x16_t v = vld1q_u8(src + x);
    uint8x8_t low = vget_low_u8(v), high = vget_high_u8(v);
    uint16x8_t sum = vsubq_u16(vmull_u8(vext_u8(low, high, 1), vdup_n_u8(6)), vaddl_u8(low, vext_u8(low, high, 2)));
    vst1_u8(dst + x, vqrshrun_n_s16(vreinterpretq_s16_u16(sum), 2));
  }
}

void neon_transpose_4x4(int16_t *m) {
  int16x4x2_t a = vtrn_s16(vld1_s16(m), vld1_s16(m + 4)), b = vtrn_s16(vld1_s16(m + 8), vld1_s16(m + 12));
  for (int k = 0; k < 2; k++) {
    int32x2x2_t t = vtrn_s32(vreinterpret_s32_s16(a.val[k]), vreinterpret_s32_s16(b.val[k]));
    vst1_s16(m + 4 * k, vreinterpret_s16_s32(t.val[0]));
    vst1_s16(m + 4 * k + 8, vreinterpret_s16_s32(t.val[1]));
  }
}

void neon_lookup_64(uint8_t *p, size_t blocks, const uint8_t table[64]) {
  const uint8x16x4_t t = vld1q_u8_x4(table);
  for (; blocks; blocks--, p += 16) vst1q_u8(p, vqtbl4q_u8(t, vshrq_n_u8(vld1q_u8(p), 2)));
}

int neon_find_in_16(const uint8_t *p, uint8_t c) {
  uint8x8_t nibbles = vshrn_n_u16(vreinterpretq_u16_u8(vceqq_u8(vld1q_u8(p), vdupq_n_u8(c))), 4);
  uint64_t mask = vget_lane_u64(vreinterpret_u64_u8(nibbles), 0);
  return mask ? __builtin_ctzll(mask) >> 2 : -1;
}

int neon_is_ascii(const uint8_t *p, size_t blocks) {
  uint8x16_t seen = vdupq_n_u8(0);
  for (size_t i = 0; i < blocks; i++) seen = vorrq_u8(seen, vld1q_u8(p + 16 * i));
  return vmaxvq_u8(seen) < 128;
}

void neon_gain_q15(int16_t *x, const int16_t *add, int16_t gain, int n) {
  for (int i = 0; i + 8 <= n; i += 8) vst1q_s16(x + i, vqaddq_s16(vqrdmulhq_n_s16(vld1q_s16(x + i), gain), vld1q_s16(add + i)));
}

void neon_quantise(const float *in, int8_t *out, float scale, size_t n) {
  for (; n >= 8; n -= 8, in += 8, out += 8) {
    int32x4_t a = vcvtnq_s32_f32(vmulq_n_f32(vld1q_f32(in), scale)), b = vcvtnq_s32_f32(vmulq_n_f32(vld1q_f32(in + 4), scale));
    vst1_s8(out, vqmovn_s16(vqmovn_high_s32(vqmovn_s32(a), b)));
  }
}

void neon_transform_points(const float matrix[16], float *points, size_t n) {
  const float32x4x4_t m = vld4q_f32(matrix);
  for (; n; n--, points += 4) {
    float32x4_t p = vld1q_f32(points), r = vmulq_laneq_f32(m.val[0], p, 0);
    r = vfmaq_laneq_f32(vfmaq_laneq_f32(r, m.val[1], p, 1), m.val[2], p, 2);
    vst1q_f32(points, vfmaq_laneq_f32(r, m.val[3], p, 3));
  }
}

float neon_dot(const float *a, const float *b, int n) {
  float32x4_t sum = vdupq_n_f32(0);
  int i = 0;
  for (; i + 4 <= n; i += 4) sum = vfmaq_f32(sum, vld1q_f32(a + i), vld1q_f32(b + i));
  float total = vaddvq_f32(sum);
  for (; i < n; i++) total += a[i] * b[i];
  return total;
}

__attribute__((aarch64_vector_pcs)) float32x4_t neon_rsqrt_or_zero(float32x4_t x) {
  float32x4_t r = vrsqrteq_f32(x);
  r = vmulq_f32(r, vrsqrtsq_f32(vmulq_f32(x, r), r));
  return vbslq_f32(vcgtzq_f32(x), r, vdupq_n_f32(0));
}

#ifdef __ARM_FEATURE_DOTPROD
int32_t neon_dot_s8(const int8_t *a, const int8_t *b, size_t blocks) {
  int32x4_t sum = vdupq_n_s32(0);
  for (; blocks; blocks--, a += 16, b += 16) sum = vdotq_s32(sum, vld1q_s8(a), vld1q_s8(b));
  return vaddvq_s32(sum);
}
#endif
