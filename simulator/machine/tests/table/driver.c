// Runs single instructions on given machine states, for the tests beside this file.
//
// Standard input is a sequence of cases, and standard output has each one's state afterwards, in
// the same layout: a header, then Z0-Z31, P0-P15 and FFR, then the memory window if the case uses
// it. The instruction sits among `udf`s, so whatever it does ends in a signal. The handler reads
// the general registers from the signal frame, and resumes in `leave` to store the rest.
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

// The command line gives PC, the instruction's address, and WINDOW, that of the one page of data.
#define PAGE 4096
#define LINK_SLOT (WINDOW - 0x80000)
#define RESERVED (WINDOW - 0x10000000)

struct header {
  uint64_t x[32], pc, nzcv, fpcr, fpsr, streaming, signal, word, vector_bytes, window_bytes;
};

struct header header;
_Alignas(16) uint8_t vectors[32 * 256 + 17 * 32];
uint64_t saved[22];
void enter(uint64_t code), leave(void);

#define EACH_Z ".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
#define EACH_P ".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
#define ADDRESS(reg, name) "adrp " reg ", " name "\n add " reg ", " reg ", :lo12:" name "\n"
#define CALLEE_SAVED(op) \
  ".irp i,19,20,21,22,23,24,25,26,27,28,29,30\n" op " x\\i, [x1, #(\\i-19)*8]\n.endr\n" \
  ".irp i,8,9,10,11,12,13,14,15\n" op " d\\i, [x1, #(\\i+4)*8]\n.endr\n"

__asm__(
  ".arch armv9-a+sme\n"
  "enter:\n" ADDRESS("x1", "saved") CALLEE_SAVED("str")
  "mov x2, sp\n str x2, [x1, #160]\n mov x30, x0\n"
  ADDRESS("x0", "header") ADDRESS("x1", "vectors") "addvl x2, x1, #16\n addvl x2, x2, #16\n"
  "ldr x3, [x0, #288]\n cbz x3, 1f\n smstart sm\n b 2f\n"
  "1: ldr p0, [x2, #16, mul vl]\n wrffr p0.b\n 2:\n"
  EACH_Z "ldr z\\i, [x1, #\\i, mul vl]\n.endr\n"
  EACH_P "ldr p\\i, [x2, #\\i, mul vl]\n.endr\n"
  "ldp x1, x2, [x0, #264]\n msr nzcv, x1\n msr fpcr, x2\n"
  "ldr x1, [x0, #280]\n msr fpsr, x1\n ldr x1, [x0, #248]\n mov sp, x1\n"
  ".irp i,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,0\n"
  "ldr x\\i, [x0, #\\i*8]\n.endr\n br x30\n"

  "leave:\n"
  ADDRESS("x0", "header") ADDRESS("x1", "vectors") "addvl x2, x1, #16\n addvl x2, x2, #16\n"
  "mrs x3, fpcr\n mrs x4, fpsr\n stp x3, x4, [x0, #272]\n"
  EACH_Z "str z\\i, [x1, #\\i, mul vl]\n.endr\n"
  EACH_P "str p\\i, [x2, #\\i, mul vl]\n.endr\n"
  "mrs x3, svcr\n and x3, x3, #1\n str x3, [x0, #288]\n cbnz x3, 1f\n"
  "rdffr p0.b\n str p0, [x2, #16, mul vl]\n"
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
  uint32_t *code = (uint32_t *)PC;
  // `enter` needs X30 to get here, so the instruction before is `ldr x30, LINK_SLOT`.
  code[-1] = 0x5800001e | ((uint32_t)((LINK_SLOT - (PC - 4)) / 4) & 0x7ffff) << 5;

  uint64_t vector_bytes = 0;
  while (fread(&header, sizeof header, 1, stdin)) {
    size_t bytes = 32 * header.vector_bytes + 17 * header.vector_bytes / 8;
    require(fread(vectors, 1, bytes, stdin) == bytes, "read the vectors");
    require(fread((void *)WINDOW, 1, header.window_bytes, stdin) == header.window_bytes, "read memory");
    if (vector_bytes != header.vector_bytes) {
      vector_bytes = header.vector_bytes;
      require((prctl(PR_SVE_SET_VL, vector_bytes) & 0xffff) == vector_bytes, "set the vector length");
            // A streaming length is a power of two.
      if (!(vector_bytes & (vector_bytes - 1)))
        require((prctl(PR_SME_SET_VL, vector_bytes) & 0xffff) == vector_bytes, "set the streaming length");
    }
    if (*code != header.word) {
      *code = header.word;
      __builtin___clear_cache((char *)(code - 1), (char *)(code + 1));
      alarm(60);
    }
    *(uint64_t *)LINK_SLOT = header.x[30];
    enter(PC - 4);
    fwrite(&header, sizeof header, 1, stdout);
    fwrite(vectors, 1, bytes, stdout);
    fwrite((void *)WINDOW, 1, header.window_bytes, stdout);
  }
  return fflush(stdout) != 0;
}
