/* The kernels of kernels.c in plain C, with the same checksums. Compiled for the host, they are the limit of any simulator. */
#include <string.h>

typedef unsigned char u8;
typedef unsigned u32;
typedef unsigned long u64;

enum { N = 4000 };
static u8 bytes[3][4 * N];
static u32 words[3][N];
static float floats[2][N];

/* The barrier keeps the compiler from merging the repeats. It names the arrays, which would otherwise be out of its reach. */
#define REPEAT for (u64 r = 0; r < reps; r++, ({ __asm__ volatile("" :: "r"(bytes), "r"(words), "r"(floats) : "memory"); }))
#define EACH for (int i = 0; i < N; i++)

static u64 next(u64 x) { x ^= x << 13; x ^= x >> 7; return x ^ x << 17; }

static void fill(void) {
  u64 x = 88172645463325252u;
  for (int i = 0; i < 4 * N; i++) { x = next(x); bytes[0][i] = x; bytes[1][i] = x >> 8; bytes[2][i] = 0; }
  EACH {
    x = next(x);
    words[0][i] = x; words[1][i] = x >> 32 & 255; words[2][i] = 0;
    floats[0][i] = (float)(x & 1023) / 7; floats[1][i] = 1;
  }
}

static u64 digest(const void *data, int size) {
  u64 h = 0;
  for (int i = 0; i < size; i++) h = h * 31 + ((const u8 *)data)[i];
  return h;
}

u64 saxpy(u64 reps) {
  fill();
  REPEAT EACH floats[1][i] = __builtin_fmaf(floats[0][i], 0.37f, floats[1][i]);
  return digest(floats[1], sizeof floats[1]);
}

u64 select_add(u64 reps) {
  fill();
  REPEAT EACH {
    u32 a = words[0][i], b = words[2][i];
    words[2][i] = (b >> 1) + (a > b ? a : 0);
  }
  return digest(words[2], sizeof words[2]);
}

u64 dot(u64 reps) {
  fill();
  u32 sum = 0;
  REPEAT EACH sum += bytes[0][i] * bytes[1][i];
  return sum;
}

u64 histogram(u64 reps) {
  fill();
  REPEAT EACH words[2][words[1][i]]++;
  return digest(words[2], sizeof words[2]);
}

u64 rotate_rgb(u64 reps) {
  fill();
  REPEAT EACH {
    u8 *p = bytes[0] + 3 * i, red = p[0];
    p[0] = p[1]; p[1] = p[2]; p[2] = red + 1;
  }
  return digest(bytes[0], sizeof bytes[0]);
}

u64 counter_copy(u64 reps) {
  fill();
  REPEAT memcpy(bytes[2], bytes[r & 1], 4 * N);
  return digest(bytes[2], sizeof bytes[2]);
}

u64 scalar(u64 reps) {
  fill();
  u64 x = 1;
  REPEAT EACH words[2][i] += (x = next(x)) & words[0][i];
  return digest(words[2], sizeof words[2]);
}
