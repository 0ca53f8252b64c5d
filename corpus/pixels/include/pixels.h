// A small image library, for the guide in docs/kernels.md.
#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

// Maps four bits to eight.
extern const uint8_t gamma_table[16];
#endif

// Blending weights are out of 1 << WEIGHT_BITS.
#define WEIGHT_BITS 6
