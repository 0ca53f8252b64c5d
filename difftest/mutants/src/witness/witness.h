/* What the driver and the calls of corpus/programs/wide_calls.h know of each other. */
#include <stddef.h>
#include <string.h>

typedef void witness_function(void);
/* Calls `f` on `n` elements. A shape, from 0 to 3, chooses strides, rows and the like. */
typedef void witness_call(witness_function *f, long n, int shape);

enum witness_aim { AIM_OVERLAP, AIM_EDGES, AIM_PAST, AIM_SUMS };
enum witness_class { CLASS_UNSIGNED, CLASS_SIGNED, CLASS_FLOAT };

struct witness_mutant {
  witness_call *call;
  witness_function *sanitised, *original, *mutant;
  enum witness_aim aim;
  long past;
};
extern const struct witness_mutant witness_mutants[];
extern const int witness_count;

extern unsigned char witness_result[16];
/* Set while a call is made only to learn the sizes of its buffers, which it must not touch. */
extern int witness_is_measuring;
/* The first of `rows` rows that are `stride` elements apart, in a buffer with nothing to spare. */
void *witness_buffer(int size, enum witness_class, int may_overlap, long width, long rows, long stride);
long witness_pick(const char *name, long value);

#define CLASS_OF(T) ((T)0.5 != 0 ? CLASS_FLOAT : (T)-1 < 0 ? CLASS_SIGNED : CLASS_UNSIGNED)
#define ROWS(T, width, rows, stride) ((T *)witness_buffer(sizeof(T), CLASS_OF(T), 1, width, rows, stride))
#define ARRAY(T, count) ROWS(T, count, 1, 0)
/* For a `restrict` parameter. */
#define APART(T, count) ((T *)witness_buffer(sizeof(T), CLASS_OF(T), 0, count, 1, 0))
#define PICK(name, ...) long name = witness_pick(#name, (long[4]){__VA_ARGS__}[shape])
#define KEEP(call) ({ __auto_type result = call; memcpy(witness_result, &result, sizeof result); })
#define CALL(name, ...)                                           \
  static void call_##name(witness_function *any, long n, int shape) { \
    __typeof__(name) *f = (__typeof__(name) *)any;                \
    __VA_ARGS__;                                                  \
  }
