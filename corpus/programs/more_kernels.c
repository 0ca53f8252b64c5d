/* More throughput kernels, in the form of kernels.c: each takes a repeat count and returns a checksum that does not depend on vscale. */
#include <arm_neon.h>
#include <arm_sve.h>

typedef unsigned char u8;
typedef unsigned u32;
typedef unsigned long u64;

enum { N = 4000, PAD = 256 };
static u8 bytes[3][N + PAD];
static short halves[3][N + PAD];
static int words[3][N + PAD];
static float floats[3][N + PAD];
static double doubles[2][N + PAD];

#define REPEAT for (u64 r = 0; r < reps; r++, ({ __asm__ volatile("" ::: "memory"); }))
#define SCALAR _Pragma("clang loop vectorize(disable) unroll(disable)")
#define LOOP _Pragma("clang loop vectorize_width(scalable)") for (int i = 0; i < N; i++)
#define EACH(pg, bits, step) \
  for (u64 i = 0; i < N; i += step()) for (svbool_t pg = svwhilelt_b##bits(i, (u64)N), *once = &pg; once; once = 0)
#define DIGEST(array) digest(array, N * sizeof *array)

static void fill(void) {
  u64 x = 88172645463325252u;
  SCALAR for (int i = 0; i < N; i++) {
    x ^= x << 13; x ^= x >> 7; x ^= x << 17;
    bytes[0][i] = x | 1; bytes[1][i] = x >> 8;
    halves[0][i] = x >> 16; halves[1][i] = x >> 32;
    words[0][i] = x >> 20; words[1][i] = x >> 52 & 2047;
    floats[0][i] = (float)(x & 1023) / 7; floats[1][i] = x >> 58;
    doubles[0][i] = (double)(x >> 40) / 3;
  }
}

static u64 digest(const void *data, int size) {
  u64 h = 0;
  SCALAR for (int i = 0; i < size; i++) h = h * 31 + ((const u8 *)data)[i];
  return h;
}

/* Left to the vectoriser. */

u64 multiply_add(u64 reps) {
  fill();
  REPEAT LOOP words[2][i] += (u32)words[0][i] * words[1][i];
  return DIGEST(words[2]);
}

u64 abs_diff(u64 reps) {
  fill();
  u32 sum = 0;
  REPEAT LOOP sum += __builtin_abs(bytes[0][i] - bytes[1][i]);
  return sum;
}

u64 clamp_narrow(u64 reps) {
  fill();
  REPEAT LOOP {
    int v = (halves[0][i] * 3 + bytes[1][i]) >> 6;
    bytes[2][i] = v < 0 ? 0 : v > 255 ? 255 : v;
  }
  return DIGEST(bytes[2]);
}

u64 masked_store(u64 reps) {
  fill();
  REPEAT LOOP if (floats[0][i] > floats[1][i]) words[2][i] = words[0][i];
  return DIGEST(words[2]);
}

u64 stencil(u64 reps) {
  fill();
  REPEAT LOOP doubles[1][i] = (doubles[0][i] + doubles[0][i + 2]) * 0.25 + doubles[0][i + 1];
  return DIGEST(doubles[1]);
}

u64 convert(u64 reps) {
  fill();
  REPEAT LOOP words[2][i] = (int)(doubles[0][i] * floats[1][i]) + (u32)__builtin_floorf(floats[0][i] * words[1][i]);
  return DIGEST(words[2]);
}

u64 reverse(u64 reps) {
  fill();
  REPEAT LOOP halves[2][i] = halves[0][N - 1 - i] ^ halves[1][i];
  return DIGEST(halves[2]);
}

u64 sum_in_order(u64 reps) {
  fill();
  float sum = 0;
  REPEAT LOOP sum += floats[0][i];
  return digest(&sum, sizeof sum);
}

/* Written with intrinsics. */

u64 string_length(u64 reps) {
  fill();
  u64 total = 0;
  REPEAT for (const u8 *at = bytes[0];;) {
    svsetffr();
    svuint8_t text = svldff1(svptrue_b8(), at);
    svbool_t loaded = svrdffr(), ends = svcmpeq(loaded, text, 0);
    u64 length = svcntp_b8(loaded, svbrkb_z(loaded, ends));
    at += length; total += length;
    if (svptest_any(loaded, ends)) break;
  }
  return total;
}

u64 filter(u64 reps) {
  fill();
  REPEAT {
    int *out = words[2];
    EACH(pg, 32, svcntw) {
      svint32_t v = svld1(pg, words[0] + i);
      svbool_t keep = svcmpgt(pg, v, 0);
      u64 kept = svcntp_b32(pg, keep);
      svst1(svwhilelt_b32((u64)0, kept), out, svcompact(keep, v));
      out += kept;
    }
  }
  return DIGEST(words[2]);
}

u64 look_up(u64 reps) {
  fill();
  svuint8_t table = svld1rq(svptrue_b8(), bytes[1]);
  REPEAT EACH(pg, 8, svcntb) {
    svuint8_t v = svld1(pg, bytes[0] + i);
    svst1(pg, bytes[2] + i, svqadd(svtbl(table, svand_x(pg, v, 15)), svtbl(table, svlsr_x(pg, v, 4))));
  }
  return DIGEST(bytes[2]);
}

u64 fixed_point(u64 reps) {
  fill();
  REPEAT EACH(pg, 16, svcnth) {
    svint16_t a = svld1(pg, halves[0] + i), b = svld1(pg, halves[1] + i);
    svint16_t product = svqrshrnt(svqrshrnb(svmullb(a, b), 12), svmullt(a, b), 12);
    svst1(pg, halves[2] + i, svqrdmulh(product, a));
  }
  return DIGEST(halves[2]);
}

u64 reductions(u64 reps) {
  fill();
  u64 sum = 0;
  int most = 0;
  float exact = 0;
  REPEAT {
    exact = 0;
    EACH(pg, 32, svcntw) {
      svint32_t v = svld1(pg, words[0] + i);
      int here = svmaxv(pg, v);
      sum += svaddv(pg, v); most = here > most ? here : most;
      exact += svaddv(pg, svld1(pg, floats[1] + i));
    }
  }
  return sum + most + (u64)exact;
}

u64 complex_mul(u64 reps) {
  fill();
  REPEAT EACH(pg, 32, svcntw) {
    svfloat32_t a = svld1(pg, floats[0] + i), b = svld1(pg, floats[1] + i);
    svst1(pg, floats[2] + i, svcmla_x(pg, svcmla_x(pg, svdup_f32(0), a, b, 0), a, b, 90));
  }
  return DIGEST(floats[2]);
}

u64 filter_taps(u64 reps) {
  fill();
  REPEAT EACH(pg, 32, svcntw) {
    svfloat32_t taps = svld1rq(svptrue_b32(), floats[1]), sum = svdup_f32(floats[1][r & 7]);
    sum = svmla_lane(sum, svld1(pg, floats[0] + i), taps, 0);
    sum = svmla_lane(sum, svld1(pg, floats[0] + i + 1), taps, 1);
    svst1(pg, floats[2] + i, svmax_x(pg, sum, 100.0f));
  }
  return DIGEST(floats[2]);
}

u64 sparse(u64 reps) {
  fill();
  REPEAT EACH(pg, 64, svcntd) {
    svfloat64_t v = svld1_gather_index(pg, doubles[0], svld1sw_s64(pg, words[1] + i));
    svst1(pg, doubles[1] + i, svsel(svcmplt(pg, v, 2e6), svneg_x(pg, v), svdiv_x(pg, v, 3.0)));
  }
  return DIGEST(doubles[1]);
}

u64 pairs(u64 reps) {
  fill();
  REPEAT for (u64 i = 0; i < N / 2; i += svcnth()) {
    svbool_t pg = svwhilelt_b16(i, (u64)N / 2);
    svint16x2_t p = svld2(pg, halves[0] + 2 * i);
    svint16_t a = svget2(p, 0), b = svget2(p, 1);
    svint32_t low = svsub_x(svptrue_b32(), svunpklo(a), svunpklo(b)), high = svsub_x(svptrue_b32(), svunpkhi(a), svunpkhi(b));
    svst2(pg, halves[2] + 2 * i, svcreate2(svuzp1(svreinterpret_s16(low), svreinterpret_s16(high)), svabs_x(pg, a)));
  }
  return DIGEST(halves[2]);
}

u64 half_floats(u64 reps) {
  fill();
  REPEAT EACH(pg, 32, svcntw) {
    svfloat16_t h = svcvt_f16_x(pg, svld1(pg, floats[0] + i));
    svst1(pg, floats[2] + i, svcvt_f32_x(pg, svmla_x(pg, svadd_x(pg, h, h), h, h)));
  }
  return DIGEST(floats[2]);
}

u64 neon_float(u64 reps) {
  fill();
  REPEAT for (int i = 0; i < N; i += 4)
    vst1q_f32(floats[2] + i, vfmaq_f32(vld1q_f32(floats[2] + i), vld1q_f32(floats[0] + i), vld1q_f32(floats[1] + i)));
  return DIGEST(floats[2]);
}

u64 neon_blend(u64 reps) {
  fill();
  REPEAT for (int i = 0; i < N; i += 16) {
    uint8x16_t a = vld1q_u8(bytes[0] + i), b = vld1q_u8(bytes[1] + i);
    uint16x8_t low = vmlal_u8(vmull_u8(vget_low_u8(a), vdup_n_u8(77)), vget_low_u8(b), vdup_n_u8(179));
    uint16x8_t high = vmlal_high_u8(vmull_high_u8(a, vdupq_n_u8(77)), b, vdupq_n_u8(179));
    vst1q_u8(bytes[2] + i, vqrshrn_high_n_u16(vqrshrn_n_u16(low, 8), high, 8));
  }
  return DIGEST(bytes[2]);
}
