// Runs a source and a target function on the input in input.h, each in a process of its own, and
// compares what they leave with the values that are expected there. run.sh builds it.
// The files that it includes play the functions that the two sides call.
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
#include <ucontext.h>
#include <unistd.h>

__attribute__((weak)) void source_function(void), target_function(void);

// Addresses in input.h are those that the input was found with. An object keeps its address if it
// can, and otherwise the pointers to it are changed.
struct object {
  const char *name;
  uint64_t base, start, end;
  void *global[2]; // where each side has it, if it is a global variable
  uint64_t moved_by, freed_as;
  void *mapped;
  size_t mapped_size;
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
  enum { X, Z, P, STACK, ZA, ZT0 } place;
  uint64_t at; // a register's number, or an offset from sp
};

struct byval { size_t value; uint64_t offset, size; };
struct stretch { uint64_t address, size; const char *bytes, *mask; };

// Where a call's values go, and the registers that its callee keeps, as sets of bits.
struct layout {
  const struct piece *arguments, *result;
  const struct byval *byvals;
  uint64_t stack_size, kept_x, kept_z, kept_p;
  size_t kept_z_bytes; // 0 for all
  enum { NORMAL, STREAMING, EITHER } mode;
  enum { PRIVATE, SHARED, AGNOSTIC } za;
  bool shares_zt0;
};

enum za_state { OFF, DORMANT, ACTIVE };

// Pages that stop an access which has no effect to compare. They start or end at `edge`.
struct guard { uint64_t inside, edge; bool below; int protection; };

#include "world.h"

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
// ZA and ZT0, on their way to or from the processor.
static struct za_image { uint8_t zt0[64], za[256 * 256]; } za_image;
uint64_t has_sme, has_zt0, own_sp;
void call_with_registers(void), enter_world(void);
__attribute__((weak)) void shim(void);

static int side;
static unsigned differences;
static bool is_quiet;
// What each window holds at the start.
static uint8_t *first_bytes[sizeof windows / sizeof *windows];

static _Noreturn void conclude(enum ending ending);

static _Noreturn void finish(enum outcome outcome, const char *why) {
  if (differences > MOST_SHOWN) printf("  and %u more\n", differences - MOST_SHOWN);
  if (why) printf("  %s\n", why);
  _exit(outcome);
}

// Says whether there is room to print one more.
static bool note_difference(void) { return ++differences <= MOST_SHOWN && !is_quiet; }

// SplitMix64, for the bits that nothing specifies.
static uint64_t junk(uint64_t seed, uint64_t position) {
  uint64_t x = seed + (position + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

static void *zeroed(size_t size) {
  void *bytes = calloc(size + 1, 1);
  if (!bytes) finish(UNTRIED, "there is not enough memory");
  return bytes;
}

static uint8_t *copy_of(const void *bytes, size_t size) { return memcpy(zeroed(size), bytes, size); }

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

// The same for an address of this process.
static struct object *object_holding(uint64_t real_address) {
  for (struct object *it = objects; it->name; it++)
    if (object_at(real_address - it->moved_by, POINTER) == it) return it;
  return NULL;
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

static void map_objects(void) {
  for (struct object *it = objects; it->name; it++) {
    if (it->global[side]) {
      it->moved_by = (uint64_t)it->global[side] - it->start;
      continue;
    }
    uint64_t shift = guard.edge && object_at(guard.inside, POINTER) == it ? -guard.edge % MARGIN : 0;
    uint64_t first = (it->start + shift - 2 * MARGIN) / MARGIN * MARGIN;
    it->mapped_size = it->end + shift + 2 * MARGIN - first;
    it->mapped = mmap((void *)first, it->mapped_size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (it->mapped == MAP_FAILED) finish(UNTRIED, "its memory cannot be mapped");
    it->moved_by = (uint64_t)it->mapped - first + shift;
  }
}

static void fill_with_junk(const struct stretch *stretch) {
  uint8_t *bytes = real(stretch->address);
  for (uint64_t at = 0, address = stretch->address; at < stretch->size; at++, address++)
    bytes[at] = (uint8_t)(junk(MEMORY_SEED, address / 8) >> address % 8 * 8);
}

static void protect(int protection) {
  if (!guard.edge || object_at(guard.inside, POINTER)->freed_as) return;
  uint64_t edge = guard.edge + object_at(guard.inside, POINTER)->moved_by;
  if (mprotect((void *)(guard.below ? edge - MARGIN : edge), MARGIN, protection))
    finish(UNTRIED, "the guard pages cannot be set");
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

// Moves `at` to the next byte that differs, and gives how many to show from there.
static size_t next_difference(const void *want, const void *got, const struct stretch *stretch,
                              size_t *at) {
  while (*at < stretch->size && !differ(want, got, stretch->mask, *at, 1)) ++*at;
  size_t size = stretch->size - *at < 16 ? stretch->size - *at : 16;
  while (size && !differ(want, got, stretch->mask, *at + size - 1, 1)) size--;
  return size;
}

static void print_bytes(const void *want, const void *got, const char *mask, size_t at, size_t size) {
  printf(": expected");
  for (size_t i = at; i < at + size; i++) printf(" "), print_byte(want, mask, i);
  printf(", got");
  for (size_t i = at; i < at + size; i++) printf(" "), print_byte(got, NULL, i);
  printf("\n");
}

// A window is to hold what it held at the start, but for the source's stores.
static void compare_window(size_t index, const struct stretch *stores) {
  struct stretch window = windows[index];
  const uint8_t *got = real(window.address);
  uint8_t *want = copy_of(first_bytes[index], window.size);
  char *mask = memset(zeroed(window.size), 0xff, window.size);
  for (const struct stretch *it = stores; it->size; it++) {
    uint64_t at = it->address - window.address;
    if (at >= window.size) continue;
    memcpy(want + at, with_pointers_moved(it->bytes, it->size, 1, POINTER), it->size);
    if (it->mask) memcpy(mask + at, it->mask, it->size);
  }
  window.mask = mask;
  for (size_t at = 0, size; (size = next_difference(want, got, &window, &at)); at += size)
    if (note_difference())
      printf("  "), print_place((uint64_t)got + at), print_bytes(want, got, mask, at, size);
  free(want), free(mask);
}

// Registers

static int vscale_in(bool streaming) { return streaming ? svls[side] : vscales[side]; }

static void scramble(struct registers *registers, int vscale, uint64_t seed) {
  uint64_t position = 1;
  for (int n = 0; n < 31; n++) registers->x[n] = junk(seed, position++);
  registers->nzcv = (junk(seed, position + 1) & 15) << 28;
  position += 2;
  for (int n = 0; n < 16; n++) {
    uint64_t w = junk(seed, position++);
    uint64_t words[4] = {w, w << 13 | w >> 51, w << 29 | w >> 35, w << 43 | w >> 21};
    memcpy(registers->p[n], words, 2 * vscale);
  }
  position++;
  for (int n = 0; n < 32; n++, position += 4) {
    for (int half = 0; half < 2 * vscale; half++) {
      uint64_t first = position + half % 2;
      uint64_t word = junk(seed, first) + half / 2 * junk(seed, first + 2);
      memcpy(registers->z[n] + 8 * half, &word, 8);
    }
  }
}

static uint8_t *home(struct registers *registers, uint64_t sp, const struct piece *piece) {
  switch (piece->place) {
  case X: return (uint8_t *)&registers->x[piece->at];
  case Z: return registers->z[piece->at];
  case P: return registers->p[piece->at];
  case ZA: return za_image.za;
  case ZT0: return za_image.zt0;
  default: return (uint8_t *)sp + piece->at;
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

static void put(const struct piece *piece, uint8_t *bytes, size_t lane_size,
                struct registers *registers) {
  uint8_t *place = home(registers, registers->sp, piece);
  move_bits(piece, place, bytes, lane_size, true);
  for (size_t at = piece->bits; at < piece->extended_to; at++)
    set_bit(place, at, piece->is_signed && bit(place, piece->bits - 1));
}

// Gives the bytes that each of some values has in the registers and on the stack.
static uint8_t **take(const struct value *values, const struct piece *pieces,
                      struct registers *registers, uint64_t sp, bool checks_extension) {
  size_t count = 0;
  while (values[count].name) count++;
  uint8_t **got = zeroed(count * sizeof *got);
  for (size_t at = 0; at < count; at++) got[at] = zeroed(values[at].lanes * values[at].lane_size);
  for (const struct piece *it = pieces; it->lanes; it++) {
    if (it->value >= count) continue;
    const struct value *value = &values[it->value];
    uint8_t *place = home(registers, sp, it);
    move_bits(it, place, got[it->value], value->lane_size, false);
    bool extended = true;
    for (size_t at = it->bits; at < it->extended_to; at++)
      extended &= bit(place, at) == (it->is_signed && bit(place, it->bits - 1));
    if (checks_extension && !value->mask && !extended && note_difference())
      printf("  %s is not extended to %zu bits\n", value->name, it->extended_to);
  }
  return got;
}

#include "sme.c"

// Leaves the registers in `before` and `after`. With a `shim`, that is called, and given the function.
static void call_function(void *function, void *shim, const struct layout *layout,
                          const struct value *values, uint64_t sp) {
  before.streaming = layout->mode == EITHER ? IS_CALLED_STREAMING : layout->mode == STREAMING;
  scramble(&before, vscale_in(before.streaming), REGISTER_SEED);
  before.sp = sp;
  before.fpcr = FPCR_BEFORE;
  before.x[30] = (uint64_t)function;
  if (shim) before.x[0] = (uint64_t)function, before.x[30] = (uint64_t)shim;
  for (const struct piece *it = layout->arguments; it->lanes; it++)
    put(it, bytes_of(&values[it->value]), values[it->value].lane_size, &before);
  for (const struct byval *it = layout->byvals; it->size; it++)
    memcpy((uint8_t *)sp + it->offset, *(void **)bytes_of(&values[it->value]), it->size);
  if (layout->za == SHARED) write_za();
  protect(guard.protection);
  call_with_registers();
  protect(PROT_READ | PROT_WRITE);
}

static void print_lane(const struct value *value, const void *bytes, const char *mask, size_t lane) {
  printf("0x");
  for (size_t at = value->lane_size; at--;) print_byte(bytes, mask, lane * value->lane_size + at);
}

static void compare_value(const struct value *value, const uint8_t *got) {
  uint8_t *want = bytes_of(value);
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

static void compare_convention(const struct layout *layout) {
  int vscale = vscale_in(before.streaming);
  if (after.sp != before.sp && note_difference())
    printf("  sp has moved by %+" PRId64 " bytes\n", (int64_t)(after.sp - before.sp));
  if (after.fpcr != FPCR_AFTER && note_difference())
    printf("  FPCR: expected %#" PRIx64 ", got %#" PRIx64 "\n", FPCR_AFTER, after.fpcr);
  if (after.streaming != before.streaming && note_difference())
    printf("  the streaming mode has changed\n");
  size_t z_size = layout->kept_z_bytes ? layout->kept_z_bytes : 16 * vscale;
  for (int n = 0; n < 32; n++) {
    if (layout->kept_x >> n & 1) compare_kept('x', n, &before.x[n], &after.x[n], 8);
    if (layout->kept_z >> n & 1) compare_kept('z', n, before.z[n], after.z[n], z_size);
    if (layout->kept_p >> n & 1) compare_kept('p', n, before.p[n % 16], after.p[n % 16], 2 * vscale);
  }
}

#include "heap.c"
#include "sight.c"
#include "unwind.c"
#include "world.c"

// One side

// Compares all that is left when the function has come to an end.
static _Noreturn void conclude(enum ending ending) {
  protect(PROT_READ | PROT_WRITE);
  if (events[followed].name || ending != ENDING)
    print_expected(), printf("%s\n", endings[ending]), finish(DIFFERENT, NULL);
  // Nothing is left to look at memory.
  if (ending == TRAPS || ending == EXITS) finish(AS_EXPECTED, "as expected");
  in_flight = NULL;
  uint8_t **got = take(expected_result, layout.result, &after, before.sp, CHECK_EXTENSION);
  for (size_t at = 0; expected_result[at].name; at++) compare_value(&expected_result[at], got[at]);
  if (CHECK_CONVENTION && ending == RETURNS) compare_convention(&layout);
  for (size_t at = 0; CHECK_MEMORY && windows[at].size; at++)
    if (!object_at(windows[at].address, POINTER)->freed_as) compare_window(at, expected_memory);
  compare_views(&last_sight, expected_result, got, true);
  compare_queries();
  if (CHECK_MEMORY) compare_heap();
  if (differences) finish(DIFFERENT, NULL);
  finish(AS_EXPECTED, ALL_IS_OPEN ? "it returns, but there is no value to compare" : "as expected");
}

static void on_signal(int signal, siginfo_t *info, void *context) {
  mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;
  bool is_access = signal == SIGSEGV || signal == SIGBUS;
  // Input cannot be executed, so a call through a pointer that is input comes here.
  if (is_access && object_holding(registers->pc) > objects) {
    registers->regs[16] = registers->pc, registers->pc = (uint64_t)enter_world;
    return;
  }
  bool is_udf = signal == SIGILL && *(uint32_t *)registers->pc >> 16 == 0;
  if (signal == SIGTRAP || is_udf) conclude(TRAPS);
  if (signal == SIGALRM) {
    print_expected(), printf("none in %d seconds\n", SECONDS);
    finish(FAULT_IS_A_HANG ? DIFFERENT : UNTRIED, NULL);
  }
  if (signal == SIGILL && !FAULT_IS_ILLEGAL)
    finish(UNTRIED, "it stops at an illegal instruction, which this CPU may only lack");
  print_expected(), printf("signal %d (%s)", signal, strsignal(signal));
  if (is_access) printf(" at "), print_place((uint64_t)info->si_addr);
  const struct object *object = is_access ? object_holding((uint64_t)info->si_addr) : NULL;
  printf(object && object->freed_as ? ", which has been freed\n" : "\n");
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

static void set_vector_lengths(int vscale, int svl) {
  // These are missing from older headers.
  enum { SET_SVE_LENGTH = 50, SET_SME_LENGTH = 63, LENGTH_MASK = 0xffff, SME_BIT = 23, SME2_BIT = 37 };
  has_sme = getauxval(AT_HWCAP2) >> SME_BIT & 1;
  has_zt0 = getauxval(AT_HWCAP2) >> SME2_BIT & 1;
  if ((prctl(SET_SVE_LENGTH, 16L * vscale, 0L, 0L, 0L) & LENGTH_MASK) != 16 * vscale)
    finish(UNTRIED, "this CPU has no SVE vectors of that length");
  if ((prctl(SET_SME_LENGTH, 16L * svl, 0L, 0L, 0L) & LENGTH_MASK) != 16 * svl && NEEDS_SME)
    finish(UNTRIED, "this CPU has no streaming vectors of that length");
}

static _Noreturn void run(void) {
  void (*function)(void) = side == SOURCE ? source_function : target_function;
  if (!function) finish(UNTRIED, "it was not built");
  set_vector_lengths(vscales[side], svls[side]);
  map_objects();
  fill_with_junk(&stack_junk);
  for (const struct stretch *it = windows; it->size; it++) fill_with_junk(it);
  for (const struct stretch *it = initial_memory; it->size; it++)
    memcpy(real(it->address), with_pointers_moved(it->bytes, it->size, 1, POINTER), it->size);
  for (size_t at = 0; windows[at].size; at++)
    first_bytes[at] = copy_of(real(windows[at].address), windows[at].size);

  catch_signals();
  make_visits(visits_before);
  prepare_za();
  write_za();
  call_function(function, shim, &layout, arguments, (uint64_t)real(STACK_POINTER));
  struct registers left = after;
  read_za();
  if (CHECK_CONVENTION) compare_za(&layout);
  if (!differences) __arm_za_disable();
  if (ENDING == RETURNS) make_visits(visits_after);
  after = left;
  conclude(RETURNS);
}

static enum outcome try(int which) {
  side = which;
  printf("%s at vscale %d", side == SOURCE ? "source" : "target", vscales[side]);
  NEEDS_SME ? printf(", svl %d:\n", svls[side]) : printf(":\n");
  int status = 0;
  pid_t child = fork();
  if (child == 0) run();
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
