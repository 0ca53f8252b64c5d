#include "pixels.h"

const uint8_t gamma_table[16] = {0, 74, 102, 123, 140, 155, 168, 180, 192, 202, 212, 221, 230, 239, 247, 255};
