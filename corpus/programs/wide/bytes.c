/* Checksums, hashes, encodings and bit streams. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static const char base64_digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

#define CRC_BIT(c) ((c) >> 1 ^ ((c) & 1 ? 0xedb88320u : 0))
#define CRC_ONE(n) CRC_BIT(CRC_BIT(CRC_BIT(CRC_BIT(n##u))))
#define CRC_FOUR(a, b, c, d) CRC_ONE(a), CRC_ONE(b), CRC_ONE(c), CRC_ONE(d)
static const uint32_t crc_nibbles[16] = {CRC_FOUR(0, 1, 2, 3), CRC_FOUR(4, 5, 6, 7), CRC_FOUR(8, 9, 10, 11), CRC_FOUR(12, 13, 14, 15)};
uint32_t crc_table[256];

static inline uint64_t load64(const void *p) { uint64_t v; memcpy(&v, p, 8); return v; }
static inline uint32_t rotl32(uint32_t v, int by) { return v << by | v >> (32 - by); }

size_t base64_encode(char *out, const uint8_t *in, size_t n) {
  char *p = out;
  for (; n >= 3; n -= 3, in += 3) {
    uint32_t v = in[0] << 16 | in[1] << 8 | in[2];
    for (int shift = 18; shift >= 0; shift -= 6) *p++ = base64_digits[v >> shift & 63];
  }
  if (n) {
    uint32_t v = in[0] << 16 | (n > 1 ? in[1] << 8 : 0);
    *p++ = base64_digits[v >> 18];
    *p++ = base64_digits[v >> 12 & 63];
    *p++ = n > 1 ? base64_digits[v >> 6 & 63] : '=';
    *p++ = '=';
  }
  return p - out;
}

static int base64_value(unsigned c) {
  return c - 'A' < 26 ? c - 'A' : c - 'a' < 26 ? c - 'a' + 26 : c - '0' < 10 ? c - '0' + 52 : c == '+' ? 62 : c == '/' ? 63 : -1;
}

ptrdiff_t base64_decode(uint8_t *out, const uint8_t *in, size_t n) {
  uint32_t held = 0;
  ptrdiff_t length = 0;
  for (int bits = 0; n && *in != '='; n--) {
    int v = base64_value(*in++);
    if (v < 0) return -1;
    held = held << 6 | v;
    if ((bits += 6) >= 8) out[length++] = (uint8_t)(held >> (bits -= 8));
  }
  return length;
}

void hex_encode(char *restrict out, const uint8_t *restrict in, size_t n) {
  for (size_t i = 0; i < n; i++) {
    out[2 * i] = "0123456789abcdef"[in[i] >> 4];
    out[2 * i + 1] = "0123456789abcdef"[in[i] & 15];
  }
}

void crc_make_table(void) {
  for (uint32_t n = 0; n < 256; n++) {
    uint32_t c = n;
    for (int k = 0; k < 8; k++) c = CRC_BIT(c);
    crc_table[n] = c;
  }
}

uint32_t crc_by_byte(uint32_t crc, const uint8_t *p, size_t n) {
  for (crc = ~crc; n--;) crc = crc_table[(crc ^ *p++) & 255] ^ crc >> 8;
  return ~crc;
}

uint32_t crc_by_nibble(uint32_t crc, const uint8_t *p, size_t n) {
  while (n--) {
    crc ^= *p++;
    crc = crc_nibbles[crc & 15] ^ crc >> 4;
    crc = crc_nibbles[crc & 15] ^ crc >> 4;
  }
  return crc;
}

uint32_t adler_update(uint32_t sum, const uint8_t *p, size_t n) {
  uint32_t a = sum & 0xffff, b = sum >> 16;
  while (n) {
    size_t run = n < 5552 ? n : 5552;
    for (n -= run; run; run--) b += a += *p++;
    a %= 65521, b %= 65521;
  }
  return b << 16 | a;
}

uint16_t internet_checksum(const uint8_t *p, int n) {
  uint64_t sum = 0;
  for (; n > 1; n -= 2, p += 2) sum += p[0] << 8 | p[1];
  if (n > 0) sum += p[0] << 8;
  while (sum >> 16) sum = (sum & 0xffff) + (sum >> 16);
  return (uint16_t)~sum;
}

uint64_t hash_folded(const uint8_t *p, size_t n, uint64_t seed) {
  uint64_t tail = 0;
  for (; n >= 16; n -= 16, p += 16) {
    unsigned __int128 m = (unsigned __int128)(load64(p) ^ 0x9e3779b97f4a7c15) * (load64(p + 8) ^ seed);
    seed = (uint64_t)m ^ (uint64_t)(m >> 64);
  }
  while (n--) tail = tail * 257 + p[n];
  return (seed ^ tail) * 0xd1342543de82ef95;
}

void mix_block(uint32_t out[16], const uint32_t in[16]) {
  uint32_t x[16];
  memcpy(x, in, sizeof x);
  for (int round = 0; round < 8; round++)
    for (int i = 0, skew = round & 1; i < 4; i++) {
      uint32_t *a = x + i, *b = x + 4 + (i + skew) % 4, *c = x + 8 + (i + 2 * skew) % 4, *d = x + 12 + (i + 3 * skew) % 4;
      *d = rotl32(*d ^ (*a += *b), 16);
      *b = rotl32(*b ^ (*c += *d), 7);
    }
  for (int i = 0; i < 16; i++) out[i] = x[i] + in[i];
}

int equal_in_constant_time(const volatile uint8_t *a, const volatile uint8_t *b, size_t n) {
  unsigned difference = 0;
  for (size_t i = 0; i < n; i++) difference |= a[i] ^ b[i];
  return (difference - 1) >> 8 & 1;
}

uint64_t add_limbs(uint64_t *r, const uint64_t *a, size_t n, uint64_t factor) {
  uint64_t carry = 0;
  for (size_t i = 0; i < n; i++) {
    unsigned __int128 t = (unsigned __int128)a[i] * factor + r[i] + carry;
    r[i] = (uint64_t)t, carry = (uint64_t)(t >> 64);
  }
  return carry;
}

void swap_words(uint32_t *p, size_t n) {
  while (n--) p[n] = __builtin_bswap32(p[n]);
}

size_t hamming_distance(const uint64_t *a, const uint64_t *b, size_t words) {
  size_t bits = 0;
  for (size_t i = 0; i < words; i++) bits += __builtin_popcountll(a[i] ^ b[i]);
  return bits;
}

uint8_t *put_varint(uint8_t *p, uint64_t v) {
  for (; v >= 128; v >>= 7) *p++ = (uint8_t)v | 128;
  *p++ = (uint8_t)v;
  return p;
}

struct bit_reader { const uint8_t *next, *end; uint64_t held; unsigned count : 7, overrun : 1; };

uint32_t read_bits(struct bit_reader *r, unsigned n) {
  while (r->count < n && r->count <= 56) {
    if (r->next < r->end) r->held |= (uint64_t)*r->next++ << r->count;
    else r->overrun = 1;
    r->count += 8;
  }
  uint32_t v = (uint32_t)(r->held & ((UINT64_C(1) << n) - 1));
  r->held >>= n;
  r->count -= n;
  return v;
}

uint8_t *copy_match(uint8_t *out, unsigned distance, unsigned length) {
  for (const uint8_t *from = out - distance; length; length--) *out++ = *from++;
  return out;
}

size_t run_length_encode(uint8_t *out, const uint8_t *in, size_t n) {
  size_t written = 0;
  for (size_t i = 0, run; i < n; i += run) {
    for (run = 1; run < 255 && i + run < n && in[i + run] == in[i];) run++;
    out[written++] = (uint8_t)run;
    out[written++] = in[i];
  }
  return written;
}
