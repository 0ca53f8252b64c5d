/* Dense linear algebra in column-major order. A negative increment walks a vector backwards. */
#include <complex.h>
#include <math.h>
#include <stddef.h>

typedef long blasint;
typedef struct { void *a, *b, *c, *alpha; blasint m, n, k, lda, ldb, ldc; } job;

static inline blasint first(blasint n, blasint inc) { return inc < 0 ? (1 - n) * inc : 0; }

void saxpy(blasint n, float alpha, const float *x, blasint incx, float *y, blasint incy) {
  if (n <= 0 || alpha == 0) return;
  if (incx == 1 && incy == 1) {
    for (blasint i = 0; i < n; i++) y[i] += alpha * x[i];
    return;
  }
  for (blasint ix = first(n, incx), iy = first(n, incy); n--; ix += incx, iy += incy) y[iy] += alpha * x[ix];
}

double ddot(blasint n, const double *x, blasint incx, const double *y, blasint incy) {
  double sum = 0;
  if (n <= 0) return sum;
  x += first(n, incx), y += first(n, incy);
  for (blasint i = 0; i < n; i++) sum += x[i * incx] * y[i * incy];
  return sum;
}

/* The Fortran interface passes everything by reference. */
void dscal_(const int *n, const double *alpha, double *x, const int *incx) {
  if (*n <= 0 || *incx <= 0 || *alpha == 1) return;
  for (int i = 0, end = *n * *incx; i < end; i += *incx) x[i] *= *alpha;
}

void sswap(int n, float *x, int incx, float *y, int incy) {
  for (int i = 0; i < n; i++, x += incx, y += incy) {
    float t = *x;
    *x = *y;
    *y = t;
  }
}

float sasum(blasint n, const float *x) {
  float s[4] = {0};
  blasint i = 0;
  for (; i < (n & -4); i += 4)
    for (int k = 0; k < 4; k++) s[k] += fabsf(x[i + k]);
  for (; i < n; i++) s[0] += fabsf(x[i]);
  return (s[0] + s[1]) + (s[2] + s[3]);
}

double dnrm2(blasint n, const double *x, blasint incx) {
  double scale = 0, squares = 1;
  for (blasint i = 0; i < n; i++) {
    double a = fabs(x[i * incx]);
    if (a == 0) continue;
    if (scale < a) {
      squares = 1 + squares * (scale / a) * (scale / a);
      scale = a;
    } else {
      squares += (a / scale) * (a / scale);
    }
  }
  return scale * sqrt(squares);
}

blasint isamax(blasint n, const float *x, blasint incx) {
  if (n <= 0 || incx <= 0) return 0;
  blasint best = 0;
  float top = fabsf(x[0]);
  for (blasint i = 1; i < n; i++)
    if (fabsf(x[i * incx]) > top) top = fabsf(x[i * incx]), best = i;
  return best + 1;
}

void drot(blasint n, double *x, double *y, double c, double s) {
  for (blasint i = 0; i < n; i++) {
    double t = c * x[i] + s * y[i];
    y[i] = c * y[i] - s * x[i];
    x[i] = t;
  }
}

void caxpy(blasint n, float re, float im, const float *x, blasint incx, float *y, blasint incy) {
  for (; n > 0; n--, x += 2 * incx, y += 2 * incy) {
    y[0] += re * x[0] - im * x[1];
    y[1] += re * x[1] + im * x[0];
  }
}

double complex zdotc(blasint n, const double *x, const double *y) {
  double complex sum = 0;
  for (blasint i = 0; i < 2 * n; i += 2) {
    __real__ sum += x[i] * y[i] + x[i + 1] * y[i + 1];
    __imag__ sum += x[i] * y[i + 1] - x[i + 1] * y[i];
  }
  return sum;
}

void cscal(int n, float complex alpha, float complex *x) {
  for (int i = 0; i < n; i++) x[i] *= alpha;
}

int sgemv(char trans, blasint m, blasint n, float alpha, const float *a, blasint lda, const float *x,
          blasint incx, float *y, blasint incy) {
  if (m < 0 || n < 0 || lda < m) return -1;
  for (blasint j = 0; j < n; j++, a += lda)
    if (trans == 'N' || trans == 'n') {
      float t = alpha * x[j * incx];
      for (blasint i = 0; i < m; i++) y[i * incy] += t * a[i];
    } else {
      float t = 0;
      for (blasint i = 0; i < m; i++) t += a[i] * x[i * incx];
      y[j * incy] += alpha * t;
    }
  return 0;
}

void dger(int m, int n, double alpha, const double *x, const double *y, double *a, int lda) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++) a[i + (size_t)j * lda] += x[i] * (alpha * y[j]);
}

void dspmv_upper(int n, const double *packed, const double *x, double *y) {
  for (int j = 0; j < n; packed += ++j) {
    double t = 0;
    for (int i = 0; i < j; i++) {
      y[i] += x[j] * packed[i];
      t += packed[i] * x[i];
    }
    y[j] += x[j] * packed[j] + t;
  }
}

void strsv_upper(int n, const float *a, int lda, float *x, int unit) {
  for (int j = n - 1; j >= 0; j--) {
    if (!unit) x[j] /= a[j + j * lda];
    for (int i = 0; i < j; i++) x[i] -= x[j] * a[i + j * lda];
  }
}

void sgemm_beta(blasint m, blasint n, float beta, float *c, blasint ldc) {
  for (blasint j = 0; j < n; j++, c += ldc)
    for (blasint i = 0; i < m; i++) c[i] = beta == 0 ? 0 : beta * c[i];
}

void sgemm_pack4(blasint m, blasint n, const float *a, blasint lda, float *out) {
  for (blasint j = n >> 2; j > 0; j--, a += 4 * lda)
    for (blasint i = 0; i < m; i++)
      for (int k = 0; k < 4; k++) *out++ = a[i + k * lda];
  for (blasint j = n & 3; j > 0; j--, a += lda)
    for (blasint i = 0; i < m; i++) *out++ = a[i];
}

void dgemm_kernel_4x4(blasint k, double alpha, const double *restrict a, const double *restrict b,
                      double *restrict c, blasint ldc) {
  double acc[4][4] = {{0}};
  for (; k > 0; k--, a += 4, b += 4)
    for (int j = 0; j < 4; j++)
      for (int i = 0; i < 4; i++) acc[j][i] += a[i] * b[j];
  for (int j = 0; j < 4; j++)
    for (int i = 0; i < 4; i++) c[i + j * ldc] += alpha * acc[j][i];
}

int sgemm_job(const job *args, const blasint *range) {
  const float *a = args->a, *b = args->b, alpha = args->alpha ? *(const float *)args->alpha : 1;
  float *c = args->c;
  blasint from = range ? range[0] : 0, to = range ? range[1] : args->n;
  for (blasint j = from; j < to; j++)
    for (blasint l = 0; l < args->k; l++) {
      float t = alpha * b[l + j * args->ldb];
      for (blasint i = 0; i < args->m; i++) c[i + j * args->ldc] += t * a[i + l * args->lda];
    }
  return 0;
}

void dlaswp(int n, double *a, int lda, int k1, int k2, const int *pivots) {
  for (int i = k1; i <= k2; i++)
    for (int j = 0, p = pivots[i - 1]; p != i && j < n; j++) {
      double t = a[i - 1 + j * lda];
      a[i - 1 + j * lda] = a[p - 1 + j * lda];
      a[p - 1 + j * lda] = t;
    }
}

void csr_multiply(int rows, const int *starts, const int *columns, const double *values, const double *x, double *y) {
  for (int r = 0; r < rows; r++) {
    double sum = 0;
    for (int k = starts[r]; k < starts[r + 1]; k++) sum += values[k] * x[columns[k]];
    y[r] = sum;
  }
}
