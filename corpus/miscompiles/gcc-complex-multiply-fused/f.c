void f(float *restrict d, const float *a, const float *b, long n) {
  for (long i = 0; i < n; i++) {
    d[2 * i] = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];
    d[2 * i + 1] = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i];
  }
}
