// Runs a source and a target function on the input in input.h, each in a process of its own, and
// compares what they leave with the values that are expected there. run.sh builds it.
//
// Exit status: 0 the target gives what is expected; 1 it does not; 2 it could not be tried.
#define _GNU_SOURCE
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Addresses in input.h are those that the input was found with. An object keeps its address if it
// can, and otherwise the pointers to it are changed.
struct object {
  const char *name;
  uint64_t base, start, end;
  void *global[2]; // where each side has it, if it is a global variable
  uint64_t moved_by;
};

// A scalar or a vector. Each lane is little-endian, in a power-of-two number of bytes.
struct value {
  const char *name, *text;
  enum { PLAIN, MAY_POINT, POINTER } kind;
  size_t lanes, lane_size;
  const char *bytes;
  const char *mask; // of a result: the bits that have one right value, or NULL if all have
};

// Some bits of some lanes of a value, and where the calling convention puts them.
struct piece {
  size_t value, first_lane, lanes, first_bit, bits, stride;
  size_t extended_to;
  bool is_signed;
  enum { X, Z, P, STACK } place;
  uint64_t at; // a register's number, or an offset from sp
};

struct byval { size_t value; uint64_t offset, size; };
struct stretch { uint64_t address, size; const char *bytes, *mask; };

// Pages that stop an access which has no effect to compare. They start or end at `edge`.
struct guard { uint64_t inside, edge; bool below; int protection; };

// The tables end with an entry of zeros.
#include "input.h"

enum { SOURCE, TARGET };
enum outcome { AS_EXPECTED = 10, DIFFERENT, UNTRIED };
// MARGIN is a multiple of every page size.
enum { MARGIN = 1 << 16, MOST_SHOWN = 16, SECONDS = 20 };

struct registers {
  uint64_t x[31], sp, nzcv, fpcr, streaming, unused;
  uint8_t p[16][32], z[32][256];
} before, after;
uint64_t has_sme;
void call_with_registers(void);
__attribute__((weak)) void source_function(void), target_function(void), shim(void);

static unsigned differences;

static _Noreturn void finish(enum outcome outcome, const char *why) {
  if (why) printf("  %s\n", why);
  _exit(outcome);
}

// run.sh sends here the calls to functions that a program does not define.
void unknown_function(void) {
  finish(UNTRIED, "it calls a function that it does not define");
}

// Says whether there is room to print one more.
static bool note_difference(void) { return ++differences <= MOST_SHOWN; }

// SplitMix64, for the bits that nothing specifies.
static uint64_t junk(uint64_t seed, uint64_t position) {
  uint64_t x = seed + (position + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

static uint8_t *copy_of(const void *bytes, size_t size) {
  uint8_t *copy = malloc(size + 1);
  if (!copy) finish(UNTRIED, "there is not enough memory");
  return memcpy(copy, bytes, size);
}

// Memory

static struct object *object_at(uint64_t address, int kind) {
  struct object *ends_there = NULL;
  for (struct object *it = objects; it->name; it++) {
    if (it->global[SOURCE]) {
      if (kind == POINTER && address >= it->start && address < it->end) return it;
      if (kind == POINTER && address == it->end) ends_there = it;
    } else if (address >= it->start - MARGIN && address < it->end + MARGIN) {
      return it;
    }
  }
  return ends_there;
}

static uint8_t *real(uint64_t address) {
  struct object *object = object_at(address, POINTER);
  return (uint8_t *)(address + (object ? object->moved_by : 0));
}

static uint8_t *with_pointers_moved(const char *bytes, size_t size, size_t step, int kind) {
  uint8_t *copy = copy_of(bytes, size);
  for (size_t at = 0; kind != PLAIN && at + 8 <= size; at += step) {
    uint64_t word;
    memcpy(&word, bytes + at, 8);
    struct object *object = object_at(word, kind);
    if (object) {
      word += object->moved_by;
      memcpy(copy + at, &word, 8);
    }
  }
  return copy;
}

static uint8_t *bytes_of(const struct value *value) {
  return with_pointers_moved(value->bytes, value->lanes * value->lane_size, 8, value->kind);
}

static void print_place(uint64_t real_address) {
  const struct object *nearest = NULL;
  int64_t least = INT64_C(1) << 38;
  for (const struct object *it = objects; it->name; it++) {
    uint64_t address = real_address - it->moved_by;
    int64_t offset = (int64_t)(address - it->base);
    bool holds = address >= it->start && address < it->end;
    if (holds || (!it->global[SOURCE] && offset > -llabs(least) && offset < llabs(least))) {
      nearest = it, least = offset;
      if (holds) break;
    }
  }
  if (nearest) printf("%s%+" PRId64, nearest->name, least);
  else printf("%#" PRIx64, real_address);
}

static void map_objects(int side) {
  for (struct object *it = objects; it->name; it++) {
    if (it->global[side]) {
      it->moved_by = (uint64_t)it->global[side] - it->start;
      continue;
    }
    uint64_t shift = guard.edge && object_at(guard.inside, POINTER) == it ? -guard.edge % MARGIN : 0;
    uint64_t first = (it->start + shift - 2 * MARGIN) / MARGIN * MARGIN;
    void *mapped = mmap((void *)first, it->end + shift + 2 * MARGIN - first, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED) finish(UNTRIED, "its memory cannot be mapped");
    it->moved_by = (uint64_t)mapped - first + shift;
  }
}

static void fill_with_junk(const struct stretch *stretch) {
  uint8_t *bytes = real(stretch->address);
  for (uint64_t at = 0, address = stretch->address; at < stretch->size; at++, address++)
    bytes[at] = (uint8_t)(junk(MEMORY_SEED, address / 8) >> address % 8 * 8);
}

static void protect(int protection) {
  if (!guard.edge) return;
  uint64_t edge = guard.edge + object_at(guard.inside, POINTER)->moved_by;
  if (mprotect((void *)(guard.below ? edge - MARGIN : edge), MARGIN, protection))
    finish(UNTRIED, "the guard pages cannot be set");
}

// What a window is to hold in the end: what it holds now, but for the source's stores.
static struct stretch expected_in(const struct stretch *window) {
  uint8_t *bytes = copy_of(real(window->address), window->size);
  uint8_t *mask = memset(copy_of(bytes, window->size), 0xff, window->size);
  for (const struct stretch *it = expected_memory; it->size; it++) {
    uint64_t at = it->address - window->address;
    if (at >= window->size) continue;
    memcpy(bytes + at, with_pointers_moved(it->bytes, it->size, 1, POINTER), it->size);
    if (it->mask) memcpy(mask + at, it->mask, it->size);
  }
  return (struct stretch){window->address, window->size, (char *)bytes, (char *)mask};
}

static bool differ(const void *want, const void *got, const char *mask, size_t at, size_t size) {
  for (size_t end = at + size; at < end; at++)
    if ((((const uint8_t *)want)[at] ^ ((const uint8_t *)got)[at]) & (mask ? mask[at] : 0xff))
      return true;
  return false;
}

// `..` is a byte that may hold anything.
static void print_byte(const void *bytes, const char *mask, size_t at) {
  if (mask && !mask[at]) printf("..");
  else printf("%02x", ((const uint8_t *)bytes)[at]);
}

static void compare_memory(const struct stretch *want) {
  const uint8_t *got = real(want->address);
  for (size_t at = 0, size; at < want->size; at += size) {
    size = 1;
    if (!differ(want->bytes, got, want->mask, at, 1)) continue;
    size = want->size - at < 16 ? want->size - at : 16;
    while (!differ(want->bytes, got, want->mask, at + size - 1, 1)) size--;
    if (!note_difference()) continue;
    printf("  "), print_place((uint64_t)got + at), printf(": expected");
    for (size_t i = at; i < at + size; i++) printf(" "), print_byte(want->bytes, want->mask, i);
    printf(", got");
    for (size_t i = at; i < at + size; i++) printf(" "), print_byte(got, NULL, i);
    printf("\n");
  }
}

// Registers

static void scramble(int vscale) {
  uint64_t position = 1;
  for (int n = 0; n < 31; n++) before.x[n] = junk(REGISTER_SEED, position++);
  before.nzcv = (junk(REGISTER_SEED, position + 1) & 15) << 28;
  position += 2;
  for (int n = 0; n < 16; n++) {
    uint64_t w = junk(REGISTER_SEED, position++);
    uint64_t words[4] = {w, w << 13 | w >> 51, w << 29 | w >> 35, w << 43 | w >> 21};
    memcpy(before.p[n], words, 2 * vscale);
  }
  position++;
  for (int n = 0; n < 32; n++, position += 4) {
    for (int half = 0; half < 2 * vscale; half++) {
      uint64_t first = position + half % 2;
      uint64_t word = junk(REGISTER_SEED, first) + half / 2 * junk(REGISTER_SEED, first + 2);
      memcpy(before.z[n] + 8 * half, &word, 8);
    }
  }
}

static uint8_t *home(struct registers *registers, const struct piece *piece) {
  switch (piece->place) {
  case X: return (uint8_t *)&registers->x[piece->at];
  case Z: return registers->z[piece->at];
  case P: return registers->p[piece->at];
  default: return (uint8_t *)before.sp + piece->at;
  }
}

static bool bit(const uint8_t *bytes, size_t at) { return bytes[at / 8] >> at % 8 & 1; }

static void set_bit(uint8_t *bytes, size_t at, bool value) {
  bytes[at / 8] = (uint8_t)((bytes[at / 8] & ~(1 << at % 8)) | value << at % 8);
}

static void move_bits(const struct piece *piece, uint8_t *place, uint8_t *value, size_t lane_size,
                      bool to_place) {
  for (size_t lane = 0; lane < piece->lanes; lane++) {
    for (size_t at = 0; at < piece->bits; at++) {
      size_t in_place = lane * piece->stride + at;
      size_t in_value = (piece->first_lane + lane) * 8 * lane_size + piece->first_bit + at;
      if (to_place) set_bit(place, in_place, bit(value, in_value));
      else set_bit(value, in_value, bit(place, in_place));
    }
  }
}

static void pass_arguments(void) {
  for (const struct piece *it = argument_pieces; it->lanes; it++) {
    uint8_t *place = home(&before, it);
    move_bits(it, place, bytes_of(&arguments[it->value]), arguments[it->value].lane_size, true);
    for (size_t at = it->bits; at < it->extended_to; at++)
      set_bit(place, at, it->is_signed && bit(place, it->bits - 1));
  }
  for (const struct byval *it = byvals; it->size; it++)
    memcpy((uint8_t *)before.sp + it->offset, *(void **)bytes_of(&arguments[it->value]), it->size);
}

static void print_lane(const struct value *value, const void *bytes, const char *mask, size_t lane) {
  printf("0x");
  for (size_t at = value->lane_size; at--;) print_byte(bytes, mask, lane * value->lane_size + at);
}

static void compare_result(size_t index) {
  const struct value *value = &expected_result[index];
  uint8_t *want = bytes_of(value);
  uint8_t *got = memset(bytes_of(value), 0, value->lanes * value->lane_size);
  for (const struct piece *it = result_pieces; it->lanes; it++) {
    if (it->value != index) continue;
    uint8_t *place = home(&after, it);
    move_bits(it, place, got, value->lane_size, false);
    bool extended = true;
    for (size_t at = it->bits; at < it->extended_to; at++)
      extended &= bit(place, at) == (it->is_signed && bit(place, it->bits - 1));
    if (CHECK_EXTENSION && !extended && note_difference())
      printf("  %s is not extended to %zu bits\n", value->name, it->extended_to);
  }
  for (size_t lane = 0; lane < value->lanes; lane++) {
    if (!differ(want, got, value->mask, lane * value->lane_size, value->lane_size)) continue;
    if (!note_difference()) continue;
    printf(value->lanes > 1 ? "  %s, lane %zu" : "  %s", value->name, lane);
    printf(": expected "), print_lane(value, want, value->mask, lane);
    printf(", got "), print_lane(value, got, NULL, lane), printf("\n");
  }
}

static void compare_kept(char kind, int n, const void *old, const void *new, size_t size) {
  if (memcmp(old, new, size) && note_difference())
    printf("  %c%d is callee-saved, and has changed\n", kind, n);
}

static void compare_convention(int vscale) {
  if (after.sp != before.sp && note_difference())
    printf("  sp has moved by %+" PRId64 " bytes\n", (int64_t)(after.sp - before.sp));
  if (after.fpcr && note_difference()) printf("  FPCR: expected 0, got %#" PRIx64 "\n", after.fpcr);
  if (after.streaming != before.streaming && note_difference())
    printf("  the streaming mode has changed\n");
  size_t z_size = KEPT_Z_BYTES ? KEPT_Z_BYTES : 16 * vscale;
  for (int n = 0; n < 32; n++) {
    if (KEPT_X >> n & 1) compare_kept('x', n, &before.x[n], &after.x[n], 8);
    if (KEPT_Z >> n & 1) compare_kept('z', n, before.z[n], after.z[n], z_size);
    if (KEPT_P >> n & 1) compare_kept('p', n, before.p[n % 16], after.p[n % 16], 2 * vscale);
  }
}

// One side

static void on_signal(int signal, siginfo_t *info, void *context) {
  (void)context;
  if (signal == SIGALRM) {
    printf("  expected a return, got none in %d seconds\n", SECONDS);
    finish(FAULT_IS_A_HANG ? DIFFERENT : UNTRIED, NULL);
  }
  if (signal == SIGILL && !FAULT_IS_ILLEGAL)
    finish(UNTRIED, "it stops at an illegal instruction, which this CPU may only lack");
  printf("  expected a return, got signal %d (%s)", signal, strsignal(signal));
  if (signal == SIGSEGV || signal == SIGBUS) printf(" at "), print_place((uint64_t)info->si_addr);
  printf("\n");
  finish(DIFFERENT, NULL);
}

static void catch_signals(void) {
  static char stack[1 << 18];
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGABRT, SIGALRM};
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (size_t at = 0; at < sizeof signals / sizeof *signals; at++)
    sigaction(signals[at], &action, NULL);
  alarm(SECONDS);
}

static void set_vector_length(int vscale) {
  // These are missing from older headers.
  enum { SET_SVE_LENGTH = 50, SET_SME_LENGTH = 63, LENGTH_MASK = 0xffff, SME_BIT = 23 };
  has_sme = getauxval(AT_HWCAP2) >> SME_BIT & 1;
  if ((prctl(SET_SVE_LENGTH, 16L * vscale, 0L, 0L, 0L) & LENGTH_MASK) != 16 * vscale)
    finish(UNTRIED, "this CPU has no SVE vectors of that length");
  if ((prctl(SET_SME_LENGTH, 16L * vscale, 0L, 0L, 0L) & LENGTH_MASK) != 16 * vscale && NEEDS_SME)
    finish(UNTRIED, "this CPU has no streaming vectors of that length");
}

static _Noreturn void run(int side) {
  void (*function)(void) = side == SOURCE ? source_function : target_function;
  if (!function) finish(UNTRIED, "it was not built");
  set_vector_length(vscales[side]);
  map_objects(side);
  fill_with_junk(&stack_junk);
  for (const struct stretch *it = windows; it->size; it++) fill_with_junk(it);
  for (const struct stretch *it = initial_memory; it->size; it++)
    memcpy(real(it->address), with_pointers_moved(it->bytes, it->size, 1, POINTER), it->size);
  static struct stretch expected[sizeof windows / sizeof *windows];
  for (size_t at = 0; windows[at].size; at++) expected[at] = expected_in(&windows[at]);

  scramble(vscales[side]);
  before.sp = (uint64_t)real(STACK_POINTER);
  before.streaming = STREAMING;
  before.x[30] = (uint64_t)function;
  if (shim) before.x[0] = (uint64_t)function, before.x[30] = (uint64_t)shim;
  pass_arguments();
  protect(guard.protection);
  catch_signals();
  call_with_registers();
  alarm(0);
  protect(PROT_READ);

  for (size_t at = 0; expected_result[at].name; at++) compare_result(at);
  for (size_t at = 0; CHECK_MEMORY && expected[at].size; at++) compare_memory(&expected[at]);
  if (CHECK_CONVENTION) compare_convention(vscales[side]);
  if (differences > MOST_SHOWN) printf("  and %u more\n", differences - MOST_SHOWN);
  if (differences) finish(DIFFERENT, NULL);
  finish(AS_EXPECTED, ALL_IS_OPEN ? "it returns, but there is no value to compare" : "as expected");
}

static enum outcome try(int side) {
  printf("%s at vscale %d:\n", side == SOURCE ? "source" : "target", vscales[side]);
  int status = 0;
  pid_t child = fork();
  if (child == 0) run(side);
  bool exited = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
  if (exited && WEXITSTATUS(status) >= AS_EXPECTED && WEXITSTATUS(status) <= UNTRIED)
    return WEXITSTATUS(status);
  printf("  its process failed\n");
  return UNTRIED;
}

int main(void) {
  setvbuf(stdout, NULL, _IONBF, 0);
  printf("%s\n", function_name);
  for (const struct value *it = arguments; it->name; it++)
    if (it->text) printf("  %s = %s\n", it->name, it->text);
  for (const struct value *it = expected_result; it->name; it++)
    printf("  expected %s = %s\n", it->name, it->text);
  enum outcome source = try(SOURCE), target = try(TARGET);
  if (target == UNTRIED) return puts("NOT TRIED: the target did not run to its end"), 2;
  if (target == AS_EXPECTED) {
    puts(MAY_MISS ? "NOT SHOWN: this driver may be unable to show the fault; see report.md"
                  : "NOT SHOWN: the target gives what is expected");
    return 0;
  }
  if (source == AS_EXPECTED) {
    puts("DIFFERENT: the source gives what is expected, and the target does not");
  } else {
    puts("DIFFERENT: the target does not give what is expected");
    puts(source == DIFFERENT
             ? "Nor does the source as built here: its compiler is at fault too, or svesim is wrong."
             : "The source did not run, so the expected values are svesim's alone.");
  }
  return 1;
}
