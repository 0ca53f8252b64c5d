/* Linear algebra and elementary functions in the SVE intrinsics. */
#include <arm_sve.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define OPAQUE(p) ({ __typeof__(p) hidden = (p); __asm__("" : "+r"(hidden)); hidden; })
#define EACH(bits, step, n) for (int64_t i = 0; pg = svwhilelt_b##bits(i, (int64_t)(n)), i < (n); i += (step))

static const struct data { float lanes[4], shift, limit; double log_poly[3], inverses[4], logs[4]; } data = {
    {1.44269504f, 0.693145752f, 1.42860677e-6f, 0.5f}, 0x1.803f8p17f, 87, {-0.5, 1.0 / 3, -0.25},
    {1 / 1.125, 1 / 1.375, 1 / 1.625, 1 / 1.875}, {0.117783035656, 0.318453731119, 0.485507815782, 0.628608659422}};

/* Sends the chosen lanes through a scalar function. */
__attribute__((noinline)) static svfloat32_t by_lane(float (*f)(float), svfloat32_t x, svfloat32_t y, svbool_t chosen) {
  for (svbool_t one = svpnext_b32(chosen, svpfalse()); svptest_any(chosen, one); one = svpnext_b32(chosen, one))
    y = svdup_f32_m(y, one, f(svlastb(one, x)));
  return y;
}

svfloat32_t sve_expf(svfloat32_t x, svbool_t pg) {
  const struct data *d = OPAQUE(&data);
  svfloat32_t c = svld1rq(svptrue_b32(), d->lanes), z = svmla_lane(svdup_f32(d->shift), x, c, 0);
  svfloat32_t n = svsub_x(pg, z, d->shift), r = svmls_lane(svmls_lane(x, n, c, 1), n, c, 2);
  svfloat32_t scale = svexpa(svreinterpret_u32(z));
  svfloat32_t y = svmla_x(pg, scale, scale, svmla_lane(r, svmul_x(pg, r, r), c, 3));
  svbool_t special = svacgt(pg, x, d->limit);
  return __builtin_expect(svptest_any(pg, special), 0) ? by_lane(expf, x, y, special) : y;
}

svfloat64_t sve_log(svfloat64_t x, svbool_t pg) {
  const struct data *d = OPAQUE(&data);
  svuint64_t u = svreinterpret_u64(x), at = svand_x(pg, svlsr_x(pg, u, 50), 3);
  svfloat64_t e = svcvt_f64_x(pg, svsub_x(pg, svasr_x(pg, svreinterpret_s64(u), 52), 1023));
  svfloat64_t m = svreinterpret_f64(svorr_x(pg, svbic_x(pg, u, 0xfff0000000000000), 0x3ff0000000000000));
  svfloat64_t r = svmad_x(pg, m, svld1_gather_index(pg, d->inverses, at), -1.0);
  svfloat64_t p = svmad_x(pg, svmad_x(pg, r, svdup_f64(d->log_poly[2]), d->log_poly[1]), r, d->log_poly[0]);
  svfloat64_t high = svmla_x(pg, svld1_gather_index(pg, d->logs, at), e, M_LN2);
  return svmla_x(pg, svadd_x(pg, high, r), svmul_x(pg, r, r), p);
}

svfloat32_t sve_sinf(svfloat32_t x, svbool_t pg) {
  svfloat32_t n = svrinta_x(pg, svmul_x(pg, x, (float)M_1_PI)), r = svmls_x(pg, x, n, (float)M_PI), r2 = svmul_x(pg, r, r);
  svuint32_t sign = svlsl_x(pg, svreinterpret_u32(svcvt_s32_x(pg, n)), 31);
  svfloat32_t y = svmla_x(pg, r, svmul_x(pg, r, r2), svmad_x(pg, r2, svdup_f32(1.0f / 120), -1.0f / 6));
  y = svreinterpret_f32(sveor_x(pg, svreinterpret_u32(y), sign));
  svbool_t special = svcmpge(pg, svreinterpret_u32(svabs_x(pg, x)), 0x49800000);
  return svptest_any(pg, special) ? by_lane(sinf, x, y, special) : y;
}

svfloat64_t sve_sin_quadrant(svfloat64_t r, svuint64_t quadrant) {
  svfloat64_t r2 = svtsmul(r, quadrant), y = svdup_f64(0);
  y = svtmad(svtmad(svtmad(svtmad(y, r2, 3), r2, 2), r2, 1), r2, 0);
  return svmul_x(svptrue_b64(), y, svtssel(r, quadrant));
}

svfloat32_t sve_exp2f(svfloat32_t x, svbool_t pg) {
  svfloat32_t n = svrintn_x(pg, x), r = svsub_x(pg, x, n);
  svfloat32_t p = svmad_x(pg, svmad_x(pg, r, svdup_f32(0.2402265f), 0.6931472f), r, 1.0f);
  return svscale_z(pg, p, svcvt_s32_x(pg, n));
}

svfloat32_t sve_rsqrt(svfloat32_t x) {
  svfloat32_t r = svrsqrte(x);
  for (int i = 0; i < 2; i++) r = svmul_x(svptrue_b32(), r, svrsqrts(svmul_x(svptrue_b32(), x, r), r));
  return r;
}

svfloat32_t sve_softsign(svfloat32_t x, svbool_t pg) {
  svfloat32_t d = svadd_x(pg, svabs_x(pg, x), 1.0f), r = svrecpe(d);
  return svmul_m(pg, x, svmul_x(pg, r, svrecps(d, r)));
}

svfloat64_t sve_hypot(svfloat64_t x, svfloat64_t y, svbool_t pg) {
  svfloat64_t h = svsqrt_x(pg, svmla_x(pg, svmul_x(pg, x, x), y, y));
  return svsel(svorr_z(pg, svacge(pg, x, 1e300), svacge(pg, y, 1e300)), svdup_f64(1e300), h);
}

svfloat32x2_t sve_modf(svfloat32_t x, svbool_t pg) {
  svfloat32_t whole = svrintz_x(pg, x);
  return svcreate2(whole, svsub_z(svcmpne(pg, x, whole), x, whole));
}

void sve_daxpy(int64_t n, double alpha, const double *x, double *y) {
  svbool_t pg;
  EACH(64, svcntd(), n) svst1(pg, y + i, svmla_x(pg, svld1(pg, y + i), svld1(pg, x + i), alpha));
}

float sve_sdot(int64_t n, const float *x, const float *y) {
  const svbool_t all = svptrue_b32();
  svfloat32_t s0 = svdup_f32(0), s1 = s0;
  int64_t i = 0, lanes = svcntw();
  for (; i + 2 * lanes <= n; i += 2 * lanes) {
    s0 = svmla_x(all, s0, svld1(all, x + i), svld1(all, y + i));
    s1 = svmla_x(all, s1, svld1_vnum(all, x + i, 1), svld1_vnum(all, y + i, 1));
  }
  for (; i < n; i += lanes) {
    svbool_t pg = svwhilelt_b32(i, n);
    s0 = svmla_m(pg, s0, svld1(pg, x + i), svld1(pg, y + i));
  }
  return svaddv(all, svadd_x(all, s0, s1));
}

double sve_dasum_strided(int64_t n, const double *x, int64_t incx) {
  double sum = 0;
  svbool_t pg;
  EACH(64, svcntd(), n) sum = svadda(pg, sum, svabs_x(pg, svld1_gather_index(pg, x + i * incx, svindex_s64(0, incx))));
  return sum;
}

float sve_amax(int64_t n, const float *x) {
  svfloat32_t top = svdup_f32(0);
  svbool_t pg;
  EACH(32, svcntw(), n) top = svmaxnm_m(pg, top, svabs_x(pg, svld1(pg, x + i)));
  return svmaxnmv(svptrue_b32(), top);
}

void sve_complex_multiply(int64_t n, const float *a, const float *b, float *out) {
  svbool_t pg;
  EACH(32, svcntw(), 2 * n) {
    svfloat32_t x = svld1(pg, a + i), y = svld1(pg, b + i);
    svst1(pg, out + i, svcmla_x(pg, svcmla_x(pg, svdup_f32(0), x, y, 0), x, y, 90));
  }
}

void sve_zscal(int64_t n, double re, double im, double *x) {
  svbool_t pg;
  EACH(64, svcntd(), n) {
    svfloat64x2_t v = svld2(pg, x + 2 * i);
    svfloat64_t a = svget2(v, 0), b = svget2(v, 1);
    svst2(pg, x + 2 * i, svcreate2(svnmls_x(pg, svmul_x(pg, b, im), a, re), svmla_x(pg, svmul_x(pg, b, re), a, im)));
  }
}

void sve_dgemm_two_columns(int64_t m, int64_t k, const double *a, int64_t lda, const double *b, double *c, int64_t ldc) {
  svbool_t pg;
  EACH(64, svcntd(), m) {
    svfloat64_t c0 = svld1(pg, c + i), c1 = svld1(pg, c + ldc + i);
    for (int64_t l = 0; l < k; l++) {
      svfloat64_t column = svld1(pg, a + l * lda + i), row = svld1rq(svptrue_b64(), b + 2 * l);
      c0 = svmla_lane(c0, column, row, 0), c1 = svmla_lane(c1, column, row, 1);
    }
    svst1(pg, c + i, c0);
    svst1(pg, c + ldc + i, c1);
  }
}

void sve_scatter_row(int n, const float *row, float *column, int ld) {
  svbool_t pg;
  EACH(32, svcntw(), n) svst1_scatter_index(pg, column + i * ld, svindex_s32(0, ld), svld1(pg, row + i));
}

void sve_normalise(int64_t n, float *x, float mean, float deviation) {
  svbool_t pg;
  EACH(32, svcntw(), n) {
    svprfw(pg, x + i, SV_PSTL1KEEP);
    svfloat32_t v = svdiv_x(pg, svsub_x(pg, svld1(pg, x + i), mean), deviation);
    svst1(pg, x + i, svmin_x(pg, svmax_x(pg, v, -6.0f), 6.0f));
  }
}

void sve_half_to_float(int64_t n, const uint16_t *in, float *out) {
  svbool_t pg;
  EACH(32, svcntw(), n) svst1(pg, out + i, svcvt_f32_x(pg, svreinterpret_f16(svld1uh_u32(pg, in + i))));
}

void sve_half_leaky_relu(int64_t n, float16_t *x, const float16_t *slope) {
  svbool_t pg;
  EACH(16, svcnth(), n) {
    svfloat16_t v = svld1(pg, x + i);
    svst1(pg, x + i, svmul_m(svcmplt(pg, v, 0), v, *slope));
  }
}

svfloat32_t sve_square_in_double(svfloat32_t x) {
  const svbool_t all = svptrue_b64();
  svfloat64_t even = svcvt_f64_x(all, x), odd = svcvtlt_f64_x(all, x);
  return svtrn1(svcvt_f32_x(all, svmul_x(all, even, even)), svcvt_f32_x(all, svmul_x(all, odd, odd)));
}

void sve_through_buffer(svfloat32_t x, float *out, unsigned lane) {
  float lanes[64];
  svst1(svptrue_b32(), lanes, svneg_x(svptrue_b32(), svdupq_lane(x, 0)));
  *out = lanes[lane % svcntw()];
}

#ifdef __ARM_FEATURE_SVE_BF16
float sve_bf16_dot(int64_t n, const bfloat16_t *a, const bfloat16_t *b) {
  svfloat32_t sum = svdup_f32(0);
  svbool_t pg;
  EACH(16, svcnth(), n) sum = svbfdot(sum, svld1(pg, a + i), svld1(pg, b + i));
  return svaddv(svptrue_b32(), sum);
}
#endif
