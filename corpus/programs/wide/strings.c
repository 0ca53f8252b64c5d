/* Strings, by terminator and by a pair of pointers. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span { const char *begin, *end; };

size_t str_length(const char *s) {
  const char *p = s;
  while (*p) p++;
  return p - s;
}

size_t str_length_within(const char *s, size_t limit) {
  size_t n = 0;
  while (n < limit && s[n]) n++;
  return n;
}

int str_compare(const char *a, const char *b) {
  for (; *a && *a == *b; a++, b++) {}
  return (unsigned char)*a - (unsigned char)*b;
}

static int lower(int c) { return (unsigned)c - 'A' < 26 ? c | 32 : c; }

int str_compare_folded(const unsigned char *a, const unsigned char *b, size_t n) {
  for (; n; n--, a++, b++)
    if (lower(*a) != lower(*b) || !*a) return lower(*a) - lower(*b);
  return 0;
}

char *str_find_last(const char *s, int c) {
  const char *found = NULL;
  do {
    if (*s == (char)c) found = s;
  } while (*s++);
  return (char *)found;
}

size_t str_copy_bounded(char *restrict dst, const char *restrict src, size_t room) {
  size_t length = strlen(src);
  if (room) {
    size_t n = length < room ? length : room - 1;
    memcpy(dst, src, n);
    dst[n] = 0;
  }
  return length;
}

size_t str_span(const char *s, const char *accept) {
  uint64_t set[4] = {0};
  for (const unsigned char *a = (const void *)accept; *a; a++) set[*a >> 6] |= UINT64_C(1) << (*a & 63);
  size_t n = 0;
  for (unsigned char c; c = s[n], set[c >> 6] >> (c & 63) & 1;) n++;
  return n;
}

const void *mem_search(const void *haystack, size_t n, const void *needle, size_t m) {
  for (const char *p = haystack; n >= m; p++, n--)
    if (memcmp(p, needle, m) == 0) return p;
  return NULL;
}

size_t common_prefix(const uint8_t *a, const uint8_t *b, const uint8_t *a_end) {
  const uint8_t *start = a;
  for (; a_end - a >= 8; a += 8, b += 8) {
    uint64_t x, y;
    memcpy(&x, a, 8);
    memcpy(&y, b, 8);
    if (x != y) return a - start + (__builtin_ctzll(x ^ y) >> 3);
  }
  while (a < a_end && *a == *b) a++, b++;
  return a - start;
}

size_t count_lines(const char *begin, const char *end) {
  size_t lines = 0;
  for (; begin != end; ++begin) lines += *begin == '\n';
  return lines;
}

void reverse_range(char *begin, char *end) {
  while (end - begin > 1) {
    char t = *begin;
    *begin++ = *--end;
    *end = t;
  }
}

static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

struct span trim(struct span s) {
  while (s.begin < s.end && is_space(*s.begin)) s.begin++;
  while (s.begin < s.end && is_space(s.end[-1])) s.end--;
  return s;
}

char *remove_spaces(char *begin, char *end) {
  char *out = begin;
  for (; begin < end; begin++)
    if (!is_space(*begin)) *out++ = *begin;
  return out;
}

void to_lower_ascii(char *s, size_t n) {
  for (size_t i = 0; i < n; i++) s[i] = (char)lower(s[i]);
}

bool parse_u32(const char **cursor, uint32_t *value) {
  const char *p = *cursor;
  uint32_t v = 0;
  for (; *p >= '0' && *p <= '9'; p++)
    if (__builtin_mul_overflow(v, 10u, &v) || __builtin_add_overflow(v, (unsigned)(*p - '0'), &v)) return false;
  if (p == *cursor) return false;
  *cursor = p, *value = v;
  return true;
}

int format_i64(char *out, int64_t v) {
  char digits[21], *p = digits + sizeof digits;
  uint64_t u = v < 0 ? -(uint64_t)v : (uint64_t)v;
  do *--p = '0' + u % 10; while (u /= 10);
  if (v < 0) *--p = '-';
  int n = (int)(digits + sizeof digits - p);
  memcpy(out, p, n);
  return n;
}

size_t utf8_count(const char *s, size_t n) {
  size_t count = 0;
  for (size_t i = 0; i < n; i++) count += (signed char)s[i] > -65;
  return count;
}

int utf8_decode(const uint8_t *s, const uint8_t *end, uint32_t *out) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  if (s >= end) return 0;
  int n = *s < 0x80 ? 1 : *s < 0xc0 ? 0 : *s < 0xe0 ? 2 : *s < 0xf0 ? 3 : *s < 0xf8 ? 4 : 0;
  if (n == 0 || end - s < n) return -1;
  uint32_t c = n == 1 ? *s : *s & 0x7f >> n;
  for (int i = 1; i < n; i++) {
    if ((s[i] & 0xc0) != 0x80) return -1;
    c = c << 6 | (s[i] & 63);
  }
  if (c < least[n] || c > 0x10ffff || c - 0xd800 < 0x800) return -1;
  *out = c;
  return n;
}

size_t latin1_to_utf8(const uint8_t *in, size_t n, uint8_t *out) {
  uint8_t *p = out;
  for (size_t i = 0; i < n; i++) {
    if (in[i] >= 0x80) *p++ = 0xc0 | in[i] >> 6;
    *p++ = in[i] & 0xbf | (in[i] < 0x80 ? in[i] : 0);
  }
  return p - out;
}

int count_csv_fields(const char *s, size_t n) {
  enum { START, BARE, QUOTED, CLOSED } state = START;
  int fields = 1;
  for (size_t i = 0; i < n; i++) switch (state) {
      case START: state = s[i] == '"' ? QUOTED : s[i] == ',' ? (fields++, START) : BARE; break;
      case BARE: if (s[i] == ',') fields++, state = START; break;
      case QUOTED: if (s[i] == '"') state = CLOSED; break;
      case CLOSED:
        if (s[i] == '"') state = QUOTED;
        else if (s[i] == ',') fields++, state = START;
        else return -1;
    }
  return state == QUOTED ? -1 : fields;
}

char *escape_json(char *out, const char *s) {
  for (; *s; s++) {
    char letter;
    switch (*s) {
      case '\b': letter = 'b'; break;
      case '\t': letter = 't'; break;
      case '\n': letter = 'n'; break;
      case '\f': letter = 'f'; break;
      case '\r': letter = 'r'; break;
      case '"': case '\\': letter = *s; break;
      default: *out++ = *s; continue;
    }
    *out++ = '\\', *out++ = letter;
  }
  *out = 0;
  return out;
}
