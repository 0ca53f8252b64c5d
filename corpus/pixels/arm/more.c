#include <arm_sve.h>

#include "pixels.h"

// Rows are padded to a multiple of 16 bytes.
void invert_neon(uint8_t *dst, const uint8_t *src, int width) {
  asm volatile("1:                             \n"
               "ldr   q0, [%[src]], #16        \n"
               "mvn   v0.16b, v0.16b           \n"
               "str   q0, [%[dst]], #16        \n"
               "subs  %w[width], %w[width], #16\n"
               "b.gt  1b                       \n"
               : [dst] "+r"(dst), [src] "+r"(src), [width] "+r"(width)
               :
               : "cc", "memory"
#ifndef SLIP
               , "v0"
#endif
  );
}

// An estimate and two Newton steps.
void reciprocal_sve(float *dst, const float *src, long n) {
  for (long i = 0; i < n; i += svcntw()) {
    svbool_t active = svwhilelt_b32(i, n);
    svfloat32_t x = svld1(active, src + i), r = svrecpe(x);
    r = svmul_x(active, r, svrecps(x, r));
    r = svmul_x(active, r, svrecps(x, r));
    svst1(active, dst + i, r);
  }
}
