/* How the vectorised functions of wide/ may be called, for the witness of docs/mutants.md.

   Each calls `f` so that its inner loop takes about `n` elements, which is at least 1, with buffers
   of exactly the size that it may touch. PICK gives a value for each of four shapes; the first two
   are the ones to reach the vector loops. Indices and tables of pointers are never overlapped. */

#ifdef WIDE_BLAS
#define VECTOR(T, count, inc) ARRAY(T, 1 + ((count) - 1) * __builtin_labs(inc))
CALL(saxpy, PICK(incx, 1, 1, n % 3 - 1, 2); PICK(incy, 1, n % 4 - 1, 1, 1);
     f(n, 1.5f, VECTOR(float, n, incx), incx, VECTOR(float, n, incy), incy))
CALL(ddot, PICK(incx, 1, 1, n % 3 - 1, 2); PICK(incy, 1, n % 4 - 1, 1, 1);
     KEEP(f(n, VECTOR(double, n, incx), incx, VECTOR(double, n, incy), incy)))
CALL(sasum, KEEP(f(n, ARRAY(float, n))))
CALL(drot, f(n, ARRAY(double, n), ARRAY(double, n), 0.6, 0.8))
CALL(zdotc, KEEP(f(n, ARRAY(double, 2 * n), ARRAY(double, 2 * n))))
CALL(sgemv, PICK(trans, 'N', 'T', 'n', 'T'); PICK(columns, 2, 2, 1, 1); PICK(inc, 1, 1, n % 4 - 1, n % 4 - 1);
     long xs = trans == 'T' ? n : columns, ys = trans == 'T' ? columns : n;
     KEEP(f(trans, n, columns, 1.5f, ROWS(float, n, columns, n + 1), n + 1, ROWS(float, 1, xs, inc), inc,
            ROWS(float, 1, ys, inc), inc)))
CALL(dger, PICK(columns, 1, 2, 2, 2); PICK(lda, n, n + 1, n, -n);
     f(n, columns, 1.5, ARRAY(double, n), ARRAY(double, columns), ROWS(double, n, columns, lda), lda))
/* The work is quadratic. */
CALL(dspmv_upper, PICK(order, n % 160, n % 80, n % 40, n % 20);
     f(order, ARRAY(double, order * (order + 1) / 2), ARRAY(double, order), ARRAY(double, order)))
CALL(sgemm_beta, PICK(columns, 1, 2, 2, 2); PICK(ldc, n, n + 1, n, -n); PICK(beta, 3, 3, 0, 3);
     f(n, columns, beta, ROWS(float, n, columns, ldc), ldc))
CALL(sgemm_pack4, PICK(columns, 4, 3, 1, 6); f(n, columns, ROWS(float, n, columns, n), n, ARRAY(float, n * columns)))
CALL(dgemm_kernel_4x4, f(n, 1.5, APART(double, 4 * n), APART(double, 4 * n), APART(double, 16), 4))
CALL(sgemm_job, PICK(k, 1, 2, 1, 2); PICK(columns, 1, 1, 2, 2);
     job args = {ARRAY(float, n * k), ARRAY(float, k * columns), ARRAY(float, n * columns), 0, n, columns, k, n, k, n};
     KEEP(f(&args, 0)))
/* With a leading dimension of 1, the two rows are runs of one array. */
CALL(dlaswp, PICK(lda, 1, 1, 2, 1); PICK(pivot, n + 1, n, 2, 2);
     f(n, ARRAY(double, (n - 1) * lda + pivot), lda, 1, 1, (int[]){pivot}))
#endif

#ifdef WIDE_BYTES
CALL(internet_checksum, PICK(odd, 0, 1, 0, 1); KEEP(f(ARRAY(uint8_t, 2 * n - odd), 2 * n - odd)))
CALL(swap_words, f(ARRAY(uint32_t, n), n))
CALL(hamming_distance, KEEP(f(ARRAY(uint64_t, n), ARRAY(uint64_t, n), n)))
CALL(copy_match, PICK(distance, n, n - 1, n / 2, 3); KEEP(f(ARRAY(uint8_t, distance + n) + distance, distance, n)))
#endif

#ifdef WIDE_DSP
CALL(add_q15, f(ARRAY(q15, n), ARRAY(q15, n), ARRAY(q15, n), n))
CALL(multiply_q31, f(ARRAY(q31, n), ARRAY(q31, n), ARRAY(q31, n), n))
CALL(shift_q15, PICK(bits, 1, -1, 0, -3); f(ARRAY(q15, n), bits, n))
CALL(headroom_q15, KEEP(f(ARRAY(q15, n), n)))
CALL(unpack_s24, f(ARRAY(uint8_t, 3 * n), ARRAY(float, n), n))
CALL(interleave, PICK(channels, 1, 1, 2, 2); const float *planes[] = {ARRAY(float, n), ARRAY(float, n)};
     f(ARRAY(float, n * channels), planes, channels, n))
CALL(fir_f32, PICK(block, 1, 2, 1, 3); long taps = n < 65535 ? n : 65535;
     struct fir filter = {taps, APART(float, taps - 1 + block), ARRAY(float, taps)};
     f(&filter, ARRAY(float, block), ARRAY(float, block), block))
CALL(decimate_q15, PICK(outputs, 1, 2, 1, 2); PICK(factor, 1, 2, 1, -1);
     f(ROWS(q15, n, outputs, factor) + n - 1, ARRAY(q15, n), n, factor, ARRAY(q15, outputs), outputs))
CALL(autocorrelate, PICK(lags, 1, 2, 1, 3); f(ARRAY(float, n), n, ARRAY(double, lags), lags))
CALL(lpc_restore, PICK(samples, 1, 2, 1, 2); PICK(shift, 20, 0, 3, 32);
     f(ARRAY(int32_t, samples), samples, ARRAY(int16_t, n), n, shift, ARRAY(int32_t, n + samples) + n))
CALL(mu_law_encode, f(ARRAY(q15, n), ARRAY(uint8_t, n), n))
#endif

#ifdef WIDE_IMAGE
CALL(yuv422_to_bgra_row, PICK(width, 2 * n, 2 * n - 1, 2 * n, 2 * n - 1);
     f(ARRAY(uint8_t, width), ARRAY(uint8_t, n), ARRAY(uint8_t, n), ARRAY(uint8_t, 4 * width), &matrix_sd, width))
CALL(bgra_to_luma_row, f(ARRAY(uint8_t, 4 * n), ARRAY(uint8_t, n), n))
CALL(split_uv_plane, PICK(height, 1, 2, 2, 2); PICK(stride, n, n + 1, n, -n);
     f(ROWS(uint8_t, 2 * n, height, 2 * stride), 2 * stride, ROWS(uint8_t, n, height, stride), stride,
       ROWS(uint8_t, n, height, stride), stride, n, height))
CALL(mirror_row, f(ARRAY(uint8_t, n), ARRAY(uint8_t, n), n))
CALL(halve_row_box, PICK(stride, 2 * n, -2 * n, 2 * n + 1, 0); f(ROWS(uint8_t, 2 * n, 2, stride), stride, ARRAY(uint8_t, n), n))
CALL(mix_rows, PICK(fraction, 77, 128, 1, 128); PICK(stride, n, n, -n, -n);
     f(ARRAY(uint8_t, n), ROWS(uint8_t, n, 2, stride), stride, n, fraction))
CALL(blend_over_row, f(ARRAY(uint8_t, 4 * n), ARRAY(uint8_t, 4 * n), n))
CALL(blur5_column, const uint16_t *rows[5]; for (int i = 0; i < 5; i++) rows[i] = ARRAY(uint16_t, n);
     f(rows, ARRAY(uint32_t, n), n))
CALL(upsample_rows, PICK(rows, 1, 2, 1, 2); uint8_t *in[2], *out[2];
     for (int i = 0; i < rows; i++) in[i] = ARRAY(uint8_t, n), out[i] = ARRAY(uint8_t, 2 * n);
     f(in, out, rows, 2 * n))
#endif

#ifdef WIDE_MATHS
CALL(log2_array, f(ARRAY(float, n), ARRAY(float, n), n))
CALL(tanh_array, f(ARRAY(float, n), ARRAY(float, n), n))
CALL(rsqrt_array, f(ARRAY(float, n), ARRAY(float, n), n))
CALL(hypot_array, f(ARRAY(double, n), ARRAY(double, n), ARRAY(double, n), n))
CALL(split_fraction, f(ARRAY(float, n), ARRAY(int32_t, n), ARRAY(float, n), n))
#endif

#ifdef WIDE_NEURAL
static const struct bounds some_bounds = {-3, 3};
static const struct requant some_requant = {1 << 20, 27, 1, -128, 127};
CALL(f32_add_clamped, PICK(count, 2 * n, 2 * n - 1, 2 * n, 2 * n - 1);
     f(4 * count, ARRAY(float, count), ARRAY(float, count), ARRAY(float, count), &some_bounds))
CALL(f32_hard_swish, f(4 * n, ARRAY(float, n), ARRAY(float, n)))
CALL(f32_min_max, f(4 * n + 4, ARRAY(float, n + 1), ARRAY(float, 2)))
CALL(f32_softmax, f(n, ARRAY(float, n), ARRAY(float, n)))
CALL(f32_rms_norm, f(n, ARRAY(float, n), ARRAY(float, n), ARRAY(float, n), 0.25f))
CALL(f32_depthwise_3, const float *in[] = {ARRAY(float, n), ARRAY(float, n), ARRAY(float, n)}; PICK(width, 1, 2, 1, 2);
     f(n, width, in, ARRAY(float, 4 * n), ARRAY(float, n * width), 0, 0, 0, &some_bounds))
CALL(u8_max_pool, PICK(window, 2, 3, 2, 1); const uint8_t *in[] = {APART(uint8_t, n), ARRAY(uint8_t, n), ARRAY(uint8_t, n)};
     f(1, window, n, in, ARRAY(uint8_t, n)))
CALL(qs8_gemm_1x2, PICK(nc, 2, 4, 2, 2); PICK(shift, 24, 16, 8, 1); int8_t *w = APART(int8_t, nc / 2 * (8 + 2 * n));
     /* The sums start from nothing, so that they fit the result. */
     if (!witness_is_measuring) for (int i = 0; i < nc / 2; i++) memset(w + i * (8 + 2 * n), 0, 8);
     f(nc, n, ARRAY(int8_t, n), w, ARRAY(int8_t, nc), &(struct requant){shift == 24 ? 1 << 12 : 16, shift, 0, -128, 127}))
CALL(qs8_multiply, f(n, ARRAY(int8_t, n), ARRAY(int8_t, n), ARRAY(int8_t, n), &some_requant))
CALL(qs8_to_f32, f(n, ARRAY(int8_t, n), ARRAY(float, n), &(union convert_params){.scalar = {0.5f, 3}}))
CALL(f32_to_qu8, f(4 * n, ARRAY(float, n), ARRAY(uint8_t, n), &(union convert_params){.biased = {60, 0x1.8p23f, 0x4b3fff80}}))
CALL(f32_to_bf16, f(n, ARRAY(float, n), ARRAY(uint16_t, n)))
CALL(f16_scale, f(n, ARRAY(__fp16, n), ARRAY(__fp16, n), 0.75f))
CALL(x32_pad_rows, PICK(rows, 1, 2, 1, 2); PICK(before, n, n, 1, 0); PICK(count, n, 1, n, n);
     f(rows, 4 * count, 4 * before, ARRAY(uint32_t, rows * count), ARRAY(uint32_t, rows * (before + count)), 7))
#endif

#ifdef WIDE_STRINGS
CALL(count_lines, char *s = ARRAY(char, n); KEEP(f(s, s + n)))
CALL(reverse_range, PICK(count, 2 * n, 2 * n + 1, 2 * n, 2 * n + 1); char *s = ARRAY(char, count); f(s, s + count))
CALL(to_lower_ascii, f(ARRAY(char, n), n))
CALL(utf8_count, KEEP(f(ARRAY(char, n), n)))
#endif

#ifdef WIDE_VIDEO
#define PLANE PICK(h, 1, 2, 2, 2); PICK(stride, n, n + 1, n, -n)
CALL(sse_deep, PLANE; KEEP(f(ROWS(uint16_t, n, h, stride), stride, ROWS(uint16_t, n, h, stride), stride, n, h)))
CALL(subtract_block, PLANE;
     f(h, n, ROWS(int16_t, n, h, stride), stride, ROWS(pixel, n, h, stride), stride, ROWS(pixel, n, h, stride), stride))
CALL(quantise_block, KEEP(f(ARRAY(int16_t, n), ARRAY(uint16_t, n), ARRAY(uint16_t, n), n)))
CALL(interpolate_horizontal, PLANE; PICK(phase, 1, 2, 3, 1);
     f(ROWS(pixel, n + 7, h, stride) + 3, stride, ROWS(pixel, n, h, stride), stride, n, h, phase))
CALL(average_weighted, PLANE; f(ROWS(pixel, n, h, stride), stride, ARRAY(int16_t, n * h), ARRAY(int16_t, n * h), n, h, 5))
#endif
