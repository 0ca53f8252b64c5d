// Runs single instructions on given machine states, for the tests beside this file.
//
// Standard input is a sequence of cases, and standard output has each one's state afterwards, in
// the same layout: a header, then Z0-Z31, P0-P15 and FFR, then the memory window if the case uses
// it, then ZT0 and ZA if they are on. The instruction sits among `udf`s, so whatever it does ends in
// a signal. The handler reads the general registers from the signal frame, and resumes in `leave`
// to store the rest.
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <ucontext.h>
#include <unistd.h>

// The command line gives the addresses of the instruction, PC, of the one page of data, WINDOW, and
// of a SEQUENCE of instructions that stands in for one.
#define PAGE 4096
#define LINK_SLOT (WINDOW - 0x80000)
#define RESERVED (WINDOW - 0x10000000)

struct header {
  uint64_t x[32], pc, nzcv, fpcr, fpsr, streaming, signal, word, vector_bytes, window_bytes;
  uint64_t other_bytes, za;
};

struct header header;
_Alignas(16) uint8_t vectors[32 * 256 + 17 * 32];
_Alignas(16) uint8_t za[64 + 256 * 256];
uint64_t saved[22];
void enter(uint64_t code), leave(void);

#define EACH_Z ".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
#define EACH_P ".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
#define ADDRESS(reg, name) "adrp " reg ", " name "\n add " reg ", " reg ", :lo12:" name "\n"
#define CALLEE_SAVED(op) \
  ".irp i,19,20,21,22,23,24,25,26,27,28,29,30\n" op " x\\i, [x1, #(\\i-19)*8]\n.endr\n" \
  ".irp i,8,9,10,11,12,13,14,15\n" op " d\\i, [x1, #(\\i+4)*8]\n.endr\n"
#define VECTORS ADDRESS("x1", "vectors") "addvl x2, x1, #16\n addvl x2, x2, #16\n"
#define ALL_OF_ZA(op) \
  ADDRESS("x1", "za") op " zt0, [x1]\n add x1, x1, #64\n rdsvl x2, #1\n mov w12, #0\n" \
  "3: " op " za[w12, 0], [x1]\n add x1, x1, x2\n add w12, w12, #1\n cmp w12, w2\n b.lo 3b\n"

__asm__(
  ".arch armv9-a+sme2\n"
  "enter:\n" ADDRESS("x1", "saved") CALLEE_SAVED("str")
  "mov x2, sp\n str x2, [x1, #160]\n mov x30, x0\n"
  ADDRESS("x0", "header") "ldr x3, [x0, #336]\n cbz x3, 1f\n smstart za\n" ALL_OF_ZA("ldr")
  "1: ldr x3, [x0, #288]\n cbz x3, 1f\n smstart sm\n"
  "1:" VECTORS "cbnz x3, 2f\n ldr p0, [x2, #16, mul vl]\n wrffr p0.b\n 2:\n"
  EACH_Z "ldr z\\i, [x1, #\\i, mul vl]\n.endr\n"
  EACH_P "ldr p\\i, [x2, #\\i, mul vl]\n.endr\n"
  "ldp x1, x2, [x0, #264]\n msr nzcv, x1\n msr fpcr, x2\n"
  "ldr x1, [x0, #280]\n msr fpsr, x1\n ldr x1, [x0, #248]\n mov sp, x1\n"
  ".irp i,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,0\n"
  "ldr x\\i, [x0, #\\i*8]\n.endr\n br x30\n"

  "leave:\n"
  ADDRESS("x0", "header") VECTORS
  "mrs x3, fpcr\n mrs x4, fpsr\n stp x3, x4, [x0, #272]\n"
  EACH_Z "str z\\i, [x1, #\\i, mul vl]\n.endr\n"
  EACH_P "str p\\i, [x2, #\\i, mul vl]\n.endr\n"
  "mrs x3, svcr\n and x3, x3, #1\n str x3, [x0, #288]\n cbnz x3, 1f\n"
  "rdffr p0.b\n str p0, [x2, #16, mul vl]\n"
  "1: mrs x3, svcr\n lsr x3, x3, #1\n str x3, [x0, #336]\n cbz x3, 1f\n" ALL_OF_ZA("str")
  "1: smstop\n msr fpcr, xzr\n" ADDRESS("x1", "saved") CALLEE_SAVED("ldr")
  "ldr x2, [x1, #160]\n mov sp, x2\n ret\n");

static void require(int ok, const char *what) {
  if (!ok) {
    fprintf(stderr, "driver: cannot %s\n", what);
    exit(1);
  }
}

static void stopped(int signal, siginfo_t *info, void *context) {
  mcontext_t *state = &((ucontext_t *)context)->uc_mcontext;
  // A second signal in one case comes from the driver itself, and would repeat for ever.
  require(header.signal == 0, "store the state");
  memcpy(header.x, state->regs, 31 * 8);
  header.x[31] = state->sp;
  header.pc = state->pc;
  header.nzcv = state->pstate & 0xf0000000;
  header.signal = signal;
  state->pc = (uint64_t)leave;
}

static void map(uint64_t address, size_t bytes, int protection, int flags) {
  void *at = mmap((void *)address, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  require(at == (void *)address, "map memory");
}

static size_t register_bytes(void) {
  return 32 * header.vector_bytes + 17 * header.vector_bytes / 8;
}

// Of ZT0 and ZA. With no `other_bytes`, a case is not about SME, and they are left out.
static size_t za_bytes(uint64_t streaming_bytes) {
  header.za = header.za && header.other_bytes;
  return header.za ? 64 + streaming_bytes * streaming_bytes : 0;
}

static void set_length(int option, uint64_t *current, uint64_t bytes) {
  if (*current != bytes) require((prctl(option, bytes) & 0xffff) == bytes, "set a vector length");
  *current = bytes;
}

// Words that the instruction, a branch, leads to. The top half of `word` says how many there are.
static void read_sequence(size_t bytes) {
  static char words[PAGE];
  require(bytes <= PAGE && fread(words, 1, bytes, stdin) == bytes, "read a sequence");
  if (memcmp((void *)SEQUENCE, words, bytes)) {
    memcpy((void *)SEQUENCE, words, bytes);
    __builtin___clear_cache((char *)SEQUENCE, (char *)SEQUENCE + bytes);
    alarm(60);
  }
}

int main(void) {
  static _Alignas(16) uint8_t signal_stack[1 << 18];
  require(!sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, 0), "set a stack");
  struct sigaction action = {.sa_sigaction = stopped, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  int signals[] = {SIGILL, SIGSEGV, SIGBUS, SIGTRAP, SIGALRM};
  for (int i = 0; i < 5; i++) sigaction(signals[i], &action, 0);
  setvbuf(stdin, 0, _IOFBF, 1 << 20);
  setvbuf(stdout, 0, _IOFBF, 1 << 20);

  // Nothing else may be within a branch's reach of the instruction.
  map(RESERVED, 2 * (WINDOW - RESERVED), PROT_NONE, MAP_FIXED_NOREPLACE | MAP_NORESERVE);
  map(LINK_SLOT, PAGE, PROT_READ | PROT_WRITE, MAP_FIXED);
  map(PC & -PAGE, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_FIXED);
  map(WINDOW, PAGE, PROT_READ | PROT_WRITE, MAP_FIXED);
  map(SEQUENCE, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_FIXED);
  uint32_t *code = (uint32_t *)PC;
  // `enter` needs X30 to get here, so the instruction before is `ldr x30, LINK_SLOT`.
  code[-1] = 0x5800001e | ((uint32_t)((LINK_SLOT - (PC - 4)) / 4) & 0x7ffff) << 5;

  // By mode.
  uint64_t current[2] = {0}, lengths[2];
  while (fread(&header, sizeof header, 1, stdin)) {
    lengths[header.streaming] = header.vector_bytes;
    lengths[!header.streaming] = header.other_bytes ? header.other_bytes : header.vector_bytes;
    require(fread(vectors, 1, register_bytes(), stdin) == register_bytes(), "read the vectors");
    require(fread((void *)WINDOW, 1, header.window_bytes, stdin) == header.window_bytes, "read memory");
    require(fread(za, 1, za_bytes(lengths[1]), stdin) == za_bytes(lengths[1]), "read ZA");
    set_length(PR_SVE_SET_VL, &current[0], lengths[0]);
    // A streaming length is a power of two.
    if (!(lengths[1] & (lengths[1] - 1))) set_length(PR_SME_SET_VL, &current[1], lengths[1]);
    read_sequence(4 * (header.word >> 32));
    if (*code != (uint32_t)header.word) {
      *code = header.word;
      __builtin___clear_cache((char *)(code - 1), (char *)(code + 1));
      alarm(60);
    }
    *(uint64_t *)LINK_SLOT = header.x[30];
    enter(PC - 4);
    header.vector_bytes = lengths[header.streaming];
    if (header.other_bytes) header.other_bytes = lengths[!header.streaming];
    size_t stored = za_bytes(lengths[1]);
    fwrite(&header, sizeof header, 1, stdout);
    fwrite(vectors, 1, register_bytes(), stdout);
    fwrite((void *)WINDOW, 1, header.window_bytes, stdout);
    fwrite(za, 1, stored, stdout);
  }
  return fflush(stdout) != 0;
}
