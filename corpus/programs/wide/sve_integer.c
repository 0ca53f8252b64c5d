/* Integer, byte and predicate kernels in the SVE and SVE2 intrinsics. */
#include <arm_sve.h>
#include <stddef.h>
#include <stdint.h>

#define EACH(bits, step, n) \
  for (uint64_t i = 0; pg = svwhilelt_b##bits(i, (uint64_t)(n)), svptest_first(svptrue_b##bits(), pg); i += (step))

size_t sve_strlen(const char *s) {
  const svbool_t all = svptrue_b8();
  for (size_t n = 0;;) {
    svsetffr();
    svuint8_t v = svldff1(all, (const uint8_t *)s + n);
    svbool_t read = svrdffr_z(all), zero = svcmpeq(read, v, 0);
    if (svptest_any(read, zero)) return n + svcntp_b8(read, svbrkb_z(read, zero));
    n += svcntp_b8(all, read);
  }
}

int sve_memcmp(const uint8_t *a, const uint8_t *b, size_t n) {
  svbool_t pg;
  EACH(8, svcntb(), n) {
    svuint8_t x = svld1(pg, a + i), y = svld1(pg, b + i);
    svbool_t differ = svcmpne(pg, x, y);
    if (svptest_any(pg, differ)) {
      svbool_t through = svbrka_z(pg, differ);
      return svlastb(through, x) - svlastb(through, y);
    }
  }
  return 0;
}

size_t sve_count_delimiters(const uint8_t *s, size_t n, const uint8_t set[16]) {
  svuint8_t wanted = svld1rq(svptrue_b8(), set);
  svbool_t pg;
  size_t count = 0;
  EACH(8, svcntb(), n) count += svcntp_b8(pg, svmatch(pg, svld1(pg, s + i), wanted));
  return count;
}

void sve_to_upper(uint8_t *s, size_t n) {
  svbool_t pg;
  EACH(8, svcntb(), n) {
    svuint8_t v = svld1(pg, s + i);
    svbool_t letter = svand_z(pg, svcmpge(pg, v, 'a'), svcmple(pg, v, 'z'));
    svst1(pg, s + i, svsub_m(letter, v, 32));
  }
}

void sve_hex(uint8_t *out, const uint8_t *in, size_t n) {
  svuint8_t digits = svld1rq(svptrue_b8(), (const uint8_t *)"0123456789abcdef");
  svbool_t pg;
  EACH(8, svcntb(), n) {
    svuint8_t v = svld1(pg, in + i);
    svst2(pg, out + 2 * i, svcreate2(svtbl(digits, svlsr_x(pg, v, 4)), svtbl(digits, svand_x(pg, v, 15))));
  }
}

int64_t sve_dot_s8(const int8_t *a, const int8_t *b, size_t n) {
  svint32_t sum = svdup_s32(0);
  svbool_t pg;
  EACH(8, svcntb(), n) sum = svdot(sum, svld1(pg, a + i), svld1(pg, b + i));
  return svaddv(svptrue_b32(), sum);
}

uint32_t sve_sad(const uint8_t *a, int as, const uint8_t *b, int bs, int w, int h) {
  svuint32_t sum = svdup_u32(0);
  for (; h > 0; h--, a += as, b += bs)
    for (int x = 0; x < w; x += (int)svcntb()) {
      svbool_t pg = svwhilelt_b8(x, w);
      sum = svdot(sum, svabd_z(pg, svld1(pg, a + x), svld1(pg, b + x)), 1);
    }
  return (uint32_t)svaddv(svptrue_b32(), sum);
}

uint64_t sve_sum_u16(const uint16_t *a, size_t n) {
  svuint32_t even = svdup_u32(0), odd = even;
  svbool_t pg;
  EACH(16, svcnth(), n) {
    svuint16_t v = svld1(pg, a + i);
    even = svaddwb(even, v), odd = svaddwt(odd, v);
  }
  return svaddv(svptrue_b32(), svadd_x(svptrue_b32(), even, odd));
}

void sve_rgb_to_grey(uint8_t *grey, const uint8_t *rgb, size_t n) {
  svbool_t pg;
  EACH(8, svcntb(), n) {
    svuint8x3_t p = svld3(pg, rgb + 3 * i);
    svuint8_t r = svget3(p, 0), g = svget3(p, 1), b = svget3(p, 2);
    svuint16_t even = svmlalb(svmlalb(svmullb(r, 77), g, 150), b, 29);
    svuint16_t odd = svmlalt(svmlalt(svmullt(r, 77), g, 150), b, 29);
    svst1(pg, grey + i, svrshrnt(svrshrnb(even, 8), odd, 8));
  }
}

void sve_swap_red_blue(uint8_t *p, size_t n) {
  svbool_t pg;
  EACH(8, svcntb(), n) {
    svuint8x4_t v = svld4(pg, p + 4 * i);
    svst4(pg, p + 4 * i, svset4(svset4(v, 0, svget4(v, 2)), 2, svget4(v, 0)));
  }
}

void sve_add_residual(uint8_t *dst, const int16_t *residual, size_t n) {
  svbool_t pg;
  EACH(16, svcnth(), n) {
    svint16_t v = svqadd(svld1ub_s16(pg, dst + i), svld1(pg, residual + i));
    svst1b(pg, dst + i, svreinterpret_u16(svmin_x(pg, svmax_x(pg, v, 0), 255)));
  }
}

void sve_requantise(int8_t *out, const int32_t *acc, int32_t multiplier, uint8_t shift, size_t n) {
  svbool_t pg;
  EACH(32, svcntw(), n) {
    svint32_t v = svrshl_x(pg, svqrdmulh(svld1(pg, acc + i), multiplier), -(shift & 31));
    svst1b(pg, out + i, svreinterpret_s32(svqxtnb(svqxtnb(v))));
  }
}

void sve_widen(uint32_t *out, const uint16_t *in, size_t n) {
  svbool_t pg;
  EACH(16, svcnth(), n) {
    svuint16_t v = svld1(pg, in + i);
    svst1(svunpklo(pg), out + i, svunpklo(v));
    svst1_vnum(svunpkhi(pg), out + i, 1, svunpkhi(v));
  }
}

size_t sve_keep_above(int32_t *out, const int32_t *in, int32_t limit, size_t n) {
  size_t kept = 0;
  svbool_t pg;
  EACH(32, svcntw(), n) {
    svint32_t v = svld1(pg, in + i);
    svbool_t keep = svcmpgt(pg, v, limit);
    uint64_t count = svcntp_b32(pg, keep);
    svst1(svwhilelt_b32((uint64_t)0, count), out + kept, svcompact(keep, v));
    kept += count;
  }
  return kept;
}

void sve_histogram(uint32_t counts[256], const uint8_t *in, size_t n) {
  svbool_t pg;
  EACH(32, svcntw(), n) {
    svuint32_t at = svld1ub_u32(pg, in + i), old = svld1_gather_index(pg, counts, at);
    svst1_scatter_index(pg, counts, at, svadd_x(pg, old, svhistcnt_z(pg, at, at)));
  }
}

void sve_hash_words(uint64_t *x, size_t n) {
  svbool_t pg;
  EACH(64, svcntd(), n) {
    svuint64_t v = svld1(pg, x + i);
    v = svmul_x(pg, sveor_x(pg, v, svlsr_x(pg, v, 31)), 0x9e3779b97f4a7c15);
    svst1(pg, x + i, sveor3(svrevb_x(pg, v), svmulh_x(pg, v, 12345), svindex_u64(i, 1)));
  }
}

uint64_t sve_popcount(const uint64_t *x, size_t n) {
  svuint64_t sum = svdup_u64(0);
  svbool_t pg;
  EACH(64, svcntd(), n) sum = svadd_m(pg, sum, svcnt_x(pg, svldnt1(pg, x + i)));
  return svaddv(svptrue_b64(), sum);
}

void sve_deltas(int32_t *x, size_t n) {
  int32_t previous = 0;
  svbool_t pg;
  EACH(32, svcntw(), n) {
    svint32_t v = svld1(pg, x + i);
    svst1(pg, x + i, svsub_x(pg, v, svinsr(v, previous)));
    previous = svclastb(pg, previous, v);
  }
}

void sve_range(const int16_t *x, size_t n, int16_t *low, int16_t *high) {
  svint16_t lo = svdup_s16(INT16_MAX), hi = svdup_s16(INT16_MIN);
  svbool_t pg;
  EACH(16, svcnth(), n) lo = svmin_m(pg, lo, svld1(pg, x + i)), hi = svmax_m(pg, hi, svld1(pg, x + i));
  *low = svminv(svptrue_b16(), lo), *high = svmaxv(svptrue_b16(), hi);
}

svint32_t sve_floor_divide(svbool_t pg, svint32_t a, svint32_t b) {
  svint32_t q = svdiv_z(pg, a, b), r = svmls_z(pg, a, q, b);
  return svsub_m(svand_z(pg, svcmpne(pg, r, 0), svcmplt(pg, sveor_x(pg, r, b), 0)), q, 1);
}

svuint16x2_t sve_butterfly(svuint16_t a, svuint16_t b) {
  svuint16_t even = svuzp1(a, b), odd = svuzp2(a, b);
  svuint16_t sum = svrhadd_x(svptrue_b16(), even, odd), difference = svqsub(even, odd);
  return svcreate2(svzip1(sum, difference), svzip2(sum, difference));
}

svuint8_t sve_window(svbool_t pg, svuint8_t a, svuint8_t b, svuint8_t order) {
  return svbsl(svtbl2(svcreate2(a, b), order), svext(a, b, 3), svsplice(pg, svrev(a), b));
}

svuint64_t sve_carryless(svuint32_t a, svuint32_t b) {
  return svsra(svpmullb(a, b), svrbit_x(svptrue_b64(), svpmullt(a, b)), 1);
}

uint32_t sve_serial_hash(svbool_t pg, svuint32_t v) {
  uint32_t hash = 17;
  for (svbool_t one = svpfalse(); one = svpnext_b32(pg, one), svptest_any(pg, one);) hash = hash * 31 + svlastb(one, v);
  return hash;
}

#ifdef __ARM_FEATURE_SVE_MATMUL_INT8
svint32_t sve_matmul_s8(const int8_t *a, const int8_t *b, int depth) {
  svint32_t sum = svdup_s32(0);
  for (int k = 0; k < depth; k++) sum = svmmla(sum, svld1rq(svptrue_b8(), a + 16 * k), svld1_vnum(svptrue_b8(), b, k));
  return sum;
}
#endif

#ifdef __ARM_FEATURE_SVE2p1
void sve_copy_two_vectors(uint8_t *restrict dst, const uint8_t *restrict src, uint64_t n) {
  for (uint64_t i = 0; i < n; i += 2 * svcntb()) {
    svcount_t pn = svwhilelt_c8(i, n, 2);
    svst1(pn, dst + i, svld1_x2(pn, src + i));
  }
}
#endif
