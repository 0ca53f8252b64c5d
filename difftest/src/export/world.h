// The types of the tables in input.h that say what the source did in its world.

enum ending { RETURNS, TRAPS, EXITS, UNWINDS };

// A function that the programs use and lack. run.sh sends its calls to the stub.
struct callee {
  const char *name;
  void (*stub)(void);
  enum {
    FOREIGN,      // nothing is known of it
    EVENT,        // its calls must be the source's, in order
    ABORT,        // the same, but it may also stand for a trap
    QUERY,        // it writes nothing, and may be asked the source's questions in any order
    SPECULATABLE, // the same, and others too
    UNRECORDED,   // it writes nothing, and some of its answers are not here
    MALLOC, CALLOC, REALLOC, ALIGNED_ALLOC, ALIGNED_NEW, FREE,
    RESUME,
  } role;
  bool never_fails; // of an allocator
};

// The stub tells enter_world, in call.s, which address was called.
#define STUB(name)                                                                                 \
  void name(void);                                                                                 \
  __asm__(".pushsection .text\n.p2align 2\n.globl " #name "\n" #name                               \
          ": adr x16, .\nb enter_world\n.popsection");

// One of the source's variables, blocks or strings. Each side keeps it where it likes.
struct view {
  uint64_t start, size;
  size_t id; // the same in each sight that has this object, and 0 for a copy
  bool is_kept, is_block;
  struct stretch contents; // its address is an offset
};

// A pointer to a view. It is in lane `at` of a value, at an address in input, or `at` bytes into
// another view.
struct pointer {
  enum { IN_VALUE = 1, IN_INPUT, IN_VIEW } holder;
  uint64_t index, at, view, offset;
};

// All that a callee, or a caller, can see at one moment.
struct sight {
  const struct value *values;
  const struct stretch *written; // to input so far, or NULL if input is not compared
  bool reads_inputs;
  const uint64_t *exceptions; // the objects for which the reverse holds
  const struct view *views;
  size_t view_count;
  const struct pointer *pointers;
};

// A call that the world makes to a function of the programs.
struct visit {
  const char *name;
  void *function[2];
  const struct layout *layout; // NULL if the driver cannot make the call
  const struct value *arguments;
  struct sight result;
};

// A call of the source's: what the callee sees, and then what it does, in this order.
struct call {
  const char *name;
  void (*stub)(void);
  uint64_t address; // of a callee that is reached through input
  const struct layout *layout;
  struct sight sight;
  const struct visit *visits;
  const struct stretch *writes;
  const uint64_t *frees;
  const struct value *results;
  size_t returned; // 1 more than the index of a value that it gives back
  enum ending ending;
  uint64_t exception;
  void *type_info[2];
  bool touches[2]; // it may write, or as a query read, other memory and memory of its own
  uint64_t digest; // of a query: see digest()
  bool is_needed;  // of a query: it might never return, so it cannot be left out
};
