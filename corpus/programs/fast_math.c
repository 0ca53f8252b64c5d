// Floating-point loops to compile with -ffast-math. Each has inputs on which nothing rounds.

float dot(const float *x, const float *y, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) s += x[i] * y[i];
  return s;
}

void axpy(double *restrict y, const double *x, double a, int n) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}

void gemv(float *restrict y, const float *a, const float *x, float alpha, float beta, int m, int n) {
  for (int i = 0; i < m; i++) {
    float s = 0;
    for (int j = 0; j < n; j++) s += a[i * n + j] * x[j];
    y[i] = alpha * s + beta * y[i];
  }
}

float nrm2(const float *x, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) s += x[i] * x[i];
  return __builtin_sqrtf(s);
}

double asum(const float *x, int n) {
  double s = 0;
  for (int i = 0; i < n; i++) s += __builtin_fabsf(x[i]);
  return s;
}

float product(const float *x, int n) {
  float p = 1;
  for (int i = 0; i < n; i++) p *= x[i];
  return p;
}

float largest(const float *x, int n) {
  float m = x[0];
  for (int i = 1; i < n; i++)
    if (x[i] > m) m = x[i];
  return m;
}

float variance(const float *x, int n) {
  float s = 0, q = 0;
  for (int i = 0; i < n; i++) s += x[i], q += x[i] * x[i];
  return q / n - (s / n) * (s / n);
}

void polynomial(float *restrict y, const float *x, int n) {
  for (int i = 0; i < n; i++) y[i] = ((0.25f * x[i] - 3) * x[i] + 1.5f) * x[i] + 7;
}

void normalise(float *x, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) s += x[i] * x[i];
  for (int i = 0; i < n; i++) x[i] /= __builtin_sqrtf(s);
}

void divide(double *restrict z, const double *x, const double *y, int n) {
  for (int i = 0; i < n; i++) z[i] = (x[i] + 1) / y[i];
}

void clamp(float *x, float low, int n) {
  for (int i = 0; i < n; i++) {
    if (x[i] >= 0) x[i] = 0;
    else x[i] = __builtin_fmaxf(x[i], low);
  }
}

void stencil(float *restrict y, const float *x, int n) {
  for (int i = 1; i < n - 1; i++) y[i] = 0.2f * (x[i - 1] + x[i + 1]) + 0.6f * x[i];
}

void grey(unsigned char *restrict y, const unsigned char *rgb, int n) {
  for (int i = 0; i < n; i++) y[i] = 0.25f * rgb[3 * i] + 0.625f * rgb[3 * i + 1] + 0.125f * rgb[3 * i + 2];
}

void ramp(float *y, float start, float step, int n) {
  for (int i = 0; i < n; i++) y[i] = start, start += step;
}

typedef struct { float re, im; } pair;

static pair times(pair a, pair b) {
  return (pair){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

pair complex_dot(const pair *x, const pair *y, int n) {
  pair s = {0, 0};
  for (int i = 0; i < n; i++) {
    pair t = times(x[i], y[i]);
    s.re += t.re, s.im += t.im;
  }
  return s;
}

void complex_scale(_Complex double *x, _Complex double a, int n) {
  for (int i = 0; i < n; i++) x[i] = x[i] * a + 1;
}

_Float16 half_dot(const _Float16 *x, const _Float16 *y, int n) {
  _Float16 s = 0;
  for (int i = 0; i < n; i++) s += x[i] * y[i];
  return s;
}

float factored(float a, float b, float c, float d) { return (a * c + b * c - a) + (d + a) * 4 - d / 2; }
