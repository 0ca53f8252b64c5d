/* Searches for an input on which each mutant differs from its original, and prints a line for each:
   the input, or `none`, or `broken` if the original was defined on no input at all.

   Each buffer lies against a guard page, so that a read past it is a fault too. */
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>

#include "witness.h"

enum { BUFFERS = 8, SHAPES = 4, SLOT = 32 << 20, MARGIN = 256, LONGEST = 1 << 18 };
enum { TICK_MICROSECONDS = 250000, MOST_TICKS = 6 };
/* SPIKE is for reductions such as `or` and `max`, which other data soon saturates. */
enum fill { RANDOM, NEWLINES, GREATEST, OPPOSED, LETTERS, SPIKE };
static const char *const fill_names[] = {"random", "all 10", "all greatest", "greatest and least by turns", "all 65", "all least in size"};

struct input {
  int vector_bytes;
  long n;
  int shape;
  enum fill fill;
  /* Under SPIKE, how many elements follow the one that stands out. */
  long spike;
  /* If these differ, buffer `second` starts `distance` bytes after `first`. */
  int first, second;
  long distance;
  /* Whether the guard page is before each buffer, and not after it. */
  int is_low;
};

static struct buffer {
  int size, may_overlap;
  enum witness_class class;
  long bytes;
  char *at;
  /* What is filled and compared: the buffer, any that overlaps it, and a margin. */
  char *span, *before, *expected;
  long span_bytes;
} buffers[BUFFERS];
static int buffer_count;
static char *slots[BUFFERS];

unsigned char witness_result[16];
int witness_is_measuring;
static unsigned char expected_result[16];
static const struct witness_mutant *current;
static int was_defined, is_describing;
static sigjmp_buf escape;
static volatile sig_atomic_t is_running, ticks;

void *witness_buffer(int size, enum witness_class class, int may_overlap, long width, long rows, long stride) {
  struct buffer *it = &buffers[buffer_count++];
  long last_row = (rows - 1) * labs(stride) * size;
  it->size = size, it->class = class, it->may_overlap = may_overlap, it->bytes = last_row + width * size;
  return (witness_is_measuring ? slots[0] : it->at) + (stride < 0 ? last_row : 0);
}

long witness_pick(const char *name, long value) {
  if (is_describing) printf(", %s = %ld", name, value);
  return value;
}

static void nothing(void) {}

static void on_signal(int number) {
  if (number == SIGVTALRM && (!is_running || ++ticks < MOST_TICKS)) return;
  if (!is_running) _Exit(3);
  siglongjmp(escape, number);
}

/* The signal that ended the call, or 0. */
static int run(witness_function *f, const struct input *in) {
  memset(witness_result, 0, sizeof witness_result);
  buffer_count = ticks = 0;
  witness_is_measuring = f == nothing;
  int number = sigsetjmp(escape, 0);
  if (!number) {
    is_running = 1;
    current->call(f, in->n, in->shape);
  }
  is_running = 0;
  return number;
}

/* C lets a character type alias any other, and an integer its twin of the other sign. */
static int may_alias(const struct buffer *a, const struct buffer *b) {
  int alike = a->size == b->size && (a->class == CLASS_FLOAT) == (b->class == CLASS_FLOAT);
  return a->may_overlap && b->may_overlap && (alike || a->size == 1 || b->size == 1);
}

static void fill(const struct buffer *it, const struct input *in, int index) {
  enum fill how = in->fill;
  uint64_t state = 0x9e3779b97f4a7c15 * (index + 1), top = 1ull << (8 * it->size - 1);
  uint64_t greatest = it->class == CLASS_SIGNED ? top - 1 : top - 1 + top;
  for (char *p = it->at; p < it->at + it->bytes; p += it->size) {
    state = state * 6364136223846793005 + 1442695040888963407;
    uint64_t v = how == RANDOM ? state >> (64 - 8 * it->size) : how == NEWLINES ? 10 : how == LETTERS ? 65 : greatest;
    if (how == SPIKE && p != it->at + it->bytes - (in->spike + 1) * it->size) v = 0;
    if (how == OPPOSED && (index % 2 == 0 || it->class == CLASS_SIGNED)) v = ~greatest;
    if (it->class == CLASS_FLOAT) {
      /* From 0.5 to 2 with either sign, so that long sums stay finite. */
      int fraction = it->size == 2 ? 10 : it->size == 4 ? 23 : 52;
      v = (v & (top | ((2ull << fraction) - 1))) | (top / 2 - (2ull << fraction));
    }
    switch (it->size) {
      case 1: *(uint8_t *)p = v; break;
      case 2: *(uint16_t *)p = v; break;
      case 4: *(uint32_t *)p = v; break;
      default: *(uint64_t *)p = v;
    }
  }
}

/* Places and fills the buffers. Fails if they cannot lie as the input asks. */
static int lay_out(const struct input *in) {
  run(nothing, in);
  for (int i = 0; i < buffer_count; i++) {
    struct buffer *it = &buffers[i], *other = in->first != in->second && i == in->first ? &buffers[in->second] : 0;
    if (in->first != in->second && i == in->second) {
      it->span_bytes = 0;
      continue;
    }
    long bytes = it->bytes, unit = it->size;
    if (other && in->distance + other->bytes > bytes) bytes = in->distance + other->bytes;
    if (other && other->size > unit) unit = other->size;
    if (bytes + 2 * MARGIN > SLOT) return 0;
    /* The wider of two overlapping buffers decides their alignment. */
    long skew = other && other->size > it->size ? in->distance : 0;
    long offset = in->is_low ? -skew & (unit - 1) : ((SLOT - bytes + skew) & -unit) - skew;
    it->at = slots[i] + offset;
    it->span_bytes = (bytes + MARGIN + 7) & -8;
    it->span = in->is_low ? slots[i] : slots[i] + SLOT - it->span_bytes;
    memset(it->span, 0x5a, it->span_bytes);
    if (other) other->at = it->at + in->distance;
    if (other && (uintptr_t)other->at % other->size) return 0;
  }
  /* Bytes go first, so that the floats that they overlap are ordinary numbers. */
  for (int wide = 0; wide < 2; wide++)
    for (int i = 0; i < buffer_count; i++)
      if ((buffers[i].size > 1) == wide) fill(&buffers[i], in, i);
  for (int i = 0; i < buffer_count; i++) memcpy(buffers[i].before, buffers[i].span, buffers[i].span_bytes);
  return 1;
}

static int rerun(witness_function *f, const struct input *in) {
  for (int i = 0; i < buffer_count; i++) memcpy(buffers[i].span, buffers[i].before, buffers[i].span_bytes);
  return run(f, in);
}

static int run_original(const struct input *in) {
  if (!lay_out(in) || run(current->original, in)) return 0;
  for (int i = 0; i < buffer_count; i++) memcpy(buffers[i].expected, buffers[i].span, buffers[i].span_bytes);
  memcpy(expected_result, witness_result, sizeof witness_result);
  return 1;
}

/* Which NaN an operation gives is left open, so no input that makes one is a witness. */
static int has_nan(void) {
  for (struct buffer *it = buffers; it < buffers + buffer_count; it++)
    for (char *p = it->at; it->class == CLASS_FLOAT && p < it->at + it->bytes; p += it->size)
      if (isnan(it->size == 2 ? *(__fp16 *)p : it->size == 4 ? *(float *)p : *(double *)p)) return 1;
  return 0;
}

/* How a run went otherwise than the original's, or null. */
static const char *difference(int number) {
  static char text[80];
  if (number) return number == SIGVTALRM ? "does not return" : number == SIGSEGV ? "touches a guard page" : "traps";
  if (memcmp(witness_result, expected_result, sizeof witness_result)) return "returns another value";
  for (struct buffer *it = buffers; it < buffers + buffer_count; it++) {
    if (!memcmp(it->span, it->expected, it->span_bytes)) continue;
    long at = 0;
    while (it->span[at] == it->expected[at]) at++;
    sprintf(text, "leaves another byte at offset %ld from buffer %d", it->span + at - it->at, (int)(it - buffers));
    return text;
  }
  return 0;
}

/* The C, with every check of undefined behaviour, does as the original against either guard page. */
static int is_defined(struct input in) {
  for (in.is_low = 0; in.is_low < 2; in.is_low++)
    if (!run_original(&in) || has_nan() || difference(rerun(current->sanitised, &in))) return 0;
  return 1;
}

/* Prints the input if it is a witness. */
static int shows(struct input in) {
  static int vector_bytes;
  if (in.n < 1) return 0;
  if (vector_bytes != in.vector_bytes) {
    vector_bytes = prctl(PR_SVE_SET_VL, in.vector_bytes) & PR_SVE_VL_LEN_MASK;
    if (vector_bytes != in.vector_bytes) exit(4);
  }
  if (!was_defined) was_defined = is_defined(in);
  if (!run_original(&in)) return 0;
  const char *found = difference(rerun(current->mutant, &in));
  if (!found) return 0;
  char how[80];
  strcpy(how, found);
  if (!is_defined(in)) return 0;
  printf("vscale %d, n = %ld", in.vector_bytes / 16, in.n);
  is_describing = 1, run(nothing, &in), is_describing = 0;
  printf("; buffers of");
  for (int i = 0; i < buffer_count; i++) printf("%s %ld", i ? "," : "", buffers[i].bytes);
  printf(" bytes, %s", fill_names[in.fill]);
  if (in.fill == SPIKE) printf(" but the greatest %ld from the last", in.spike);
  if (in.first != in.second) printf("; buffer %d starts %ld bytes after buffer %d", in.second, in.distance, in.first);
  printf("; the mutant %s\n", how);
  return 1;
}

static int shows_in_some_shape(int vector_bytes, long n) {
  for (int shape = 0; shape < SHAPES; shape++)
    if (shows((struct input){vector_bytes, n, shape, RANDOM, .is_low = shape == SHAPES - 1})) return 1;
  return shows((struct input){vector_bytes, n, 0, NEWLINES});
}

enum reach {
  /* One element apart, which sends every count to the scalar loop. */
  ADJACENT,
  /* Sharing only an end. */
  ENDS,
  /* That, and at and just within each distance that a vector loop may need. */
  WINDOWS,
};

/* Tries every ordered pair of buffers. */
static int shows_overlapped(struct input in, enum reach reach) {
  run(nothing, &in);
  /* With one buffer, the shape decides how its parts overlap. */
  if (buffer_count == 1) return shows(in);
  for (in.first = 0; in.first < buffer_count; in.first++)
    for (in.second = 0; in.second < buffer_count; in.second++) {
      struct buffer a = buffers[in.first], b = buffers[in.second];
      if (in.first == in.second || !may_alias(&a, &b)) continue;
      long unit = a.size < b.size ? a.size : b.size, distances[40], count = 0;
      if (reach == ADJACENT) {
        distances[count++] = b.size;
      } else {
        distances[count++] = a.bytes - unit;
        distances[count++] = a.bytes / unit * 3 / 4 * unit;
        distances[count++] = a.bytes / unit / 2 * unit;
      }
      for (long window = unit; reach == WINDOWS && window <= 4 * in.vector_bytes; window *= 2) {
        distances[count++] = window - unit;
        if (window > unit) distances[count++] = window;
      }
      while (count--)
        if (in.distance = distances[count], in.distance < a.bytes && shows(in)) return 1;
    }
  return 0;
}

static int search_overlaps(void) {
  for (int bytes = 16; bytes <= 256; bytes *= 4)
    for (int shape = 0; shape < 2; shape++) {
      if (shows_overlapped((struct input){bytes, 4 * bytes + 11, shape}, WINDOWS)) return 1;
      /* A shared end matters most when one iteration is the whole loop. */
      for (long n = 2; n <= 4 * bytes; n *= 2)
        if (shows_overlapped((struct input){bytes, n, shape}, ENDS)) return 1;
    }
  return 0;
}

/* Added to a multiple of the vector, this leaves work for a vector epilogue and for a scalar one. */
enum { REMAINDER = 64 + 27 };

static int search_edges(void) {
  for (int bytes = 16; bytes <= 256; bytes *= bytes == 16 ? 2 : 8)
    for (long power = 1; power <= 4 * bytes; power *= 2) {
      long counts[] = {power - 1, power, power + 1, power * 3 / 2, 4 * bytes + power - 1, 4 * bytes + power + 1};
      for (int i = 0; i < sizeof counts / sizeof *counts; i++)
        if (shows_in_some_shape(bytes, counts[i])) return 1;
    }
  for (long n = 1; n <= REMAINDER; n++)
    if (shows((struct input){16, n, 0, LETTERS}) || shows((struct input){16, n, 0, SPIKE}) ||
        shows((struct input){16, REMAINDER, 0, SPIKE, n - 1}))
      return 1;
  /* A repeated element is harmless unless its input has been overwritten. */
  return search_overlaps();
}

/* A loop may take several elements at a time, and so need a multiple of the count. */
static int search_past(long count) {
  long least = (count + 63) / 64 * 64, n = least + REMAINDER;
  for (long more = least; more <= 4 * least && more <= LONGEST; more *= 2)
    if (shows_in_some_shape(16, more + REMAINDER)) return 1;
  /* In the scalar tail, the vector epilogue, the last whole vector, and the second lane. */
  long spikes[] = {0, 4, 11, 27, n - 2};
  for (int i = 0; i < sizeof spikes / sizeof *spikes; i++)
    if (shows((struct input){16, n, 0, SPIKE, spikes[i]})) return 1;
  return shows((struct input){16, n, 0, LETTERS}) || shows_overlapped((struct input){16, n}, ADJACENT);
}

static int search_sums(void) {
  for (long n = 0; n <= LONGEST; n = n ? 4 * n : 256)
    for (enum fill fill = 0; fill <= OPPOSED; fill++)
      if (shows((struct input){16, n + REMAINDER, 0, fill})) return 1;
  return 0;
}

static int search(void) {
  switch (current->aim) {
    case AIM_OVERLAP: return search_overlaps();
    case AIM_EDGES: return search_edges();
    case AIM_PAST: return search_past(current->past);
    case AIM_SUMS: return search_sums();
  }
}

static char *map(void *at, long bytes, int protection) {
  char *got = mmap(at, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1, 0);
  if (got == MAP_FAILED) exit(2);
  return got;
}

int main(void) {
  char *guarded = map(0, (2L * BUFFERS + 1) * SLOT, PROT_NONE);
  for (long i = 0; i < BUFFERS; i++) {
    slots[i] = map(guarded + (2 * i + 1) * SLOT, SLOT, PROT_READ | PROT_WRITE);
    buffers[i].before = map(0, SLOT, PROT_READ | PROT_WRITE);
    buffers[i].expected = map(0, SLOT, PROT_READ | PROT_WRITE);
  }
  int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM};
  for (int i = 0; i < sizeof numbers / sizeof *numbers; i++)
    sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_NODEFER | SA_RESTART}, 0);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, TICK_MICROSECONDS}, {0, TICK_MICROSECONDS}}, 0);

  for (current = witness_mutants; current < witness_mutants + witness_count; current++) {
    was_defined = 0;
    if (!search()) puts(was_defined ? "none" : "broken");
  }
}
