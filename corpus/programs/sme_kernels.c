/* SME's throughput kernels. Each is repeated `reps` times, and gives a checksum of its output. */
#include <arm_sme.h>

typedef unsigned u32;
typedef unsigned long u64;

/* Row k of a factor has a word for each row or column of the result, as a packed matrix does. */
enum { SIDE = 64, DEPTH = 64, WORDS = SIDE * DEPTH };
static u32 left[WORDS], right[WORDS], result[SIDE * SIDE];

#define STREAMING __arm_locally_streaming __arm_new("za") __attribute__((noinline)) static void
/* The barrier keeps the compiler from merging the repeats. */
#define REPEAT for (u64 r = 0; r < reps; r++, ({ __asm__ volatile("" :: "r"(left), "r"(right), "r"(result) : "memory"); }))

/* No caller here has ZA to save, and older libraries lack this routine. */
void __arm_tpidr2_save(void) { __builtin_trap(); }

/* Each word is an ordinary number as a float, and so is each of its halves as a half or a bfloat. */
static void fill(void) {
  u64 x = 88172645463325252u;
  for (int i = 0; i < WORDS; i++) {
    x ^= x << 13, x ^= x >> 7, x ^= x << 17;
    left[i] = (x & 0x83ff83ff) | 0x3c003c00, right[i] = (x >> 32 & 0x83ff83ff) | 0x3c003c00;
  }
}

static u64 checksum(void (*kernel)(u64), u64 reps) {
  fill();
  kernel(reps);
  u64 h = 0;
  for (int i = 0; i < SIDE * SIDE; i++) h = h * 31 + result[i];
  return h;
}

/* result += transpose(left) * right, for `side` rows and columns, with factors of `bits` bits. */
#define GEMM(name, side, type, bits, mopa)                                                   \
  STREAMING name(u64 reps) {                                                                 \
    REPEAT for (u64 m = 0; m < side; m += svcntw()) for (u64 n = 0; n < side; n += svcntw()) { \
      svbool_t rows = svwhilelt_b##bits##_u64(m * 32 / bits, side * 32 / bits);              \
      svbool_t columns = svwhilelt_b##bits##_u64(n * 32 / bits, side * 32 / bits);           \
      u32 height = side - m < svcntw() ? side - m : svcntw();                                \
      for (u32 i = 0; i < height; i++) svld1_hor_za32(0, i, columns, &result[(m + i) * SIDE + n]); \
      for (u64 k = 0; k < DEPTH; k++)                                                        \
        mopa(0, rows, columns, svld1(rows, (type *)&left[k * SIDE + m]), svld1(columns, (type *)&right[k * SIDE + n])); \
      for (u32 i = 0; i < height; i++) svst1_hor_za32(0, i, columns, &result[(m + i) * SIDE + n]); \
    }                                                                                        \
  }

GEMM(of_floats, SIDE, float, 32, svmopa_za32_m)
GEMM(with_edges, 37, float, 32, svmopa_za32_m)
GEMM(of_bytes, SIDE, int8_t, 8, svmopa_za32_m)
GEMM(of_halves, SIDE, float16_t, 16, svmopa_za32_m)
GEMM(of_bfloats, SIDE, bfloat16_t, 16, svmopa_za32_m)

/* Four vectors of the result at a time gain the products of `left` with elements of `right`. */
#define GEMV(name, type, accumulate)                                                         \
  STREAMING name(u64 reps) {                                                                 \
    svcount_t all = svptrue_c8();                                                            \
    REPEAT for (u64 n = 0; n < 4 * SIDE; n += 4 * svcntw()) {                                \
      svwrite_za32_vg1x4(0, svld1_x4(all, &result[n]));                                      \
      for (u64 k = 0; k < DEPTH / 4; k += 2) {                                               \
        __auto_type factors = svld1rq(svptrue_b8(), (type *)&right[2 * k]);                  \
        accumulate(0, svld1_x4(all, (type *)&left[4 * SIDE * k + n]), factors, 0);           \
        accumulate(0, svld1_x4(all, (type *)&left[4 * SIDE * (k + 1) + n]), factors, 1);     \
      }                                                                                      \
      svst1(all, &result[n], svread_za32_u32_vg1x4(0));                                      \
    }                                                                                        \
  }

GEMV(float_groups, float, svmla_lane_za32_vg1x4)
GEMV(byte_groups, int8_t, svdot_lane_za32_vg1x4)

/* Through a tile: in by its rows, and out by its columns. */
STREAMING by_slices(u64 reps) {
  svbool_t all = svptrue_b32();
  REPEAT for (u64 m = 0; m < SIDE; m += svcntw()) for (u64 n = 0; n < SIDE; n += svcntw()) {
    for (u32 i = 0; i < svcntw(); i++) svld1_hor_za32(1, i, all, &left[(m + i) * SIDE + n]);
    for (u32 i = 0; i < svcntw(); i++) svst1_ver_za32(1, i, all, &result[(n + i) * SIDE + m]);
  }
}

/* The rest work on groups of vectors, with no ZA. Their last turn is a partial one. */
#define ON_GROUPS __arm_locally_streaming __attribute__((noinline)) static void
#define EACH_GROUP(words) REPEAT for (u64 i = 0; i < words; i += 4 * svcntw())
enum { MOST = WORDS - 5 };

ON_GROUPS clamp_groups(u64 reps) {
  svcount_t most = svwhilelt_c32_u64(0, 3 * svcntw() + 1, 4);
  EACH_GROUP(MOST) {
    svcount_t live = svwhilelt_c32_u64(i, MOST, 4);
    svint32x4_t a = svld1_x4(live, (int *)&left[i]), b = svld1_x4(live, (int *)&right[i]);
    svfloat32x4_t larger = svcvt_f32(svmax(a, b));
    svint32x4_t bounded = svcvt_s32(svclamp(larger, svdup_f32(-1.14e9f), svdup_f32(1.04e9f)));
    svst1(live, (int *)&result[i], svsel(most, bounded, a));
  }
}

/* From accumulators to bytes, as at the end of a quantised matrix product. */
ON_GROUPS narrow_groups(u64 reps) {
  EACH_GROUP(MOST) {
    svint32x4_t sums = svld1_x4(svwhilelt_c32_u64(i, MOST, 4), (int *)&left[i]);
    svint32x4_t scaled = svrshl(svqdmulh(sums, svdup_s32(123456789)), svdup_s32(-19));
    svst1(svwhilelt_b8_u64(i, MOST), (int8_t *)result + i, svqcvt_s8(svadd(scaled, svdup_s32(3))));
  }
}

/* Widens and interleaves, as when a matrix is packed. */
ON_GROUPS zip_groups(u64 reps) {
  EACH_GROUP(MOST) {
    svint16x2_t halves = svld1_x2(svwhilelt_c16_u64(i, MOST, 2), (int16_t *)left + i);
    svst1(svwhilelt_c32_u64(i, MOST, 4), (int *)&result[i], svzip(svunpk_s32(halves)));
  }
}

u64 fmopa(u64 reps) {
  return checksum(of_floats, reps);
}

u64 fmopa_edges(u64 reps) {
  return checksum(with_edges, reps);
}

u64 smopa(u64 reps) {
  return checksum(of_bytes, reps);
}

u64 fmopa_halves(u64 reps) {
  return checksum(of_halves, reps);
}

u64 bfmopa(u64 reps) {
  return checksum(of_bfloats, reps);
}

u64 fmla_groups(u64 reps) {
  return checksum(float_groups, reps);
}

u64 sdot_groups(u64 reps) {
  return checksum(byte_groups, reps);
}

u64 transpose(u64 reps) {
  return checksum(by_slices, reps);
}

u64 multi_clamp(u64 reps) {
  return checksum(clamp_groups, reps);
}

u64 multi_narrow(u64 reps) {
  return checksum(narrow_groups, reps);
}

u64 multi_zip(u64 reps) {
  return checksum(zip_groups, reps);
}
