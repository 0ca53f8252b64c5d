/* Lists, trees, sorting, global state, dispatch tables and calls that leave the file. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct node { struct node *next; int key; };
struct tree { struct tree *child[2]; long key; };
struct vector { int *items; size_t length, capacity; };
struct box { float low[3], high[3]; };

extern void report_error(int code, const char *message);
extern int cpu_flags;
extern const uint8_t class_of[256];

unsigned long bytes_seen;
uint32_t pair_counts[1 << 16];
struct { int level; bool verbose; double gain; } settings = {3, false, 1.5};
static uint64_t random_state = 88172645463325252;

long list_sum(const struct node *n) {
  long sum = 0;
  for (; n; n = n->next) sum += n->key;
  return sum;
}

struct node *list_reverse(struct node *n) {
  struct node *done = NULL;
  while (n) {
    struct node *next = n->next;
    n->next = done, done = n, n = next;
  }
  return done;
}

void list_insert_sorted(struct node **link, struct node *fresh) {
  while (*link && (*link)->key < fresh->key) link = &(*link)->next;
  fresh->next = *link;
  *link = fresh;
}

const struct tree *tree_find(const struct tree *t, long key) {
  while (t && t->key != key) t = t->child[key > t->key];
  return t;
}

int table_insert(uint32_t *slots, unsigned mask, uint32_t key) {
  for (unsigned probe = 0, at = key * 2654435761u >> 16; probe <= mask; at += ++probe)
    if (slots[at & mask] == 0 || slots[at & mask] == key) {
      slots[at & mask] = key;
      return (int)(at & mask);
    }
  return -1;
}

size_t lower_bound(const int *a, size_t n, int key) {
  size_t low = 0;
  while (low < n) {
    size_t middle = low + (n - low) / 2;
    if (a[middle] < key) low = middle + 1;
    else n = middle;
  }
  return low;
}

void insertion_sort(short *a, int n) {
  for (int i = 1; i < n; i++) {
    short v = a[i];
    int j = i;
    for (; j > 0 && a[j - 1] > v; j--) a[j] = a[j - 1];
    a[j] = v;
  }
}

void quick_sort(int *a, long n) {
  if (n < 2) return;
  long i = 0, j = n - 1;
  for (int pivot = a[n / 2];; i++, j--) {
    while (a[i] < pivot) i++;
    while (a[j] > pivot) j--;
    if (i >= j) break;
    int t = a[i];
    a[i] = a[j], a[j] = t;
  }
  quick_sort(a, i);
  quick_sort(a + i, n - i);
}

void radix_pass(const uint32_t *in, uint32_t *out, size_t n, int shift) {
  size_t starts[257] = {0};
  for (size_t i = 0; i < n; i++) starts[(in[i] >> shift & 255) + 1]++;
  for (int d = 0; d < 256; d++) starts[d + 1] += starts[d];
  for (size_t i = 0; i < n; i++) out[starts[in[i] >> shift & 255]++] = in[i];
}

struct box box_union(struct box a, struct box b) {
  for (int k = 0; k < 3; k++) {
    if (b.low[k] < a.low[k]) a.low[k] = b.low[k];
    if (b.high[k] > a.high[k]) a.high[k] = b.high[k];
  }
  return a;
}

void count_pairs(const uint8_t *p, size_t n) {
  for (size_t i = 1; i < n; i++) pair_counts[p[i - 1] << 8 | p[i]]++;
  bytes_seen += n;
}

size_t skip_class(const uint8_t *p, size_t n, int wanted) {
  size_t i = 0;
  while (i < n && class_of[p[i]] & wanted) i++;
  return i;
}

void fill_random(double *out, int n) {
  for (int i = 0; i < n; i++) {
    random_state ^= random_state << 13, random_state ^= random_state >> 7, random_state ^= random_state << 17;
    out[i] = (random_state >> 11) * 0x1p-53 * settings.gain;
  }
}

typedef void row_function(uint8_t *, const uint8_t *, int);
static void row_add(uint8_t *d, const uint8_t *s, int n) { for (int i = 0; i < n; i++) d[i] += s[i]; }
static void row_xor(uint8_t *d, const uint8_t *s, int n) { for (int i = 0; i < n; i++) d[i] ^= s[i]; }
static void row_max(uint8_t *d, const uint8_t *s, int n) { for (int i = 0; i < n; i++) d[i] = s[i] > d[i] ? s[i] : d[i]; }
static row_function *const row_functions[] = {row_add, row_xor, row_max};

int combine_rows(unsigned mode, uint8_t *dst, const uint8_t *src, int n) {
  if (mode >= sizeof row_functions / sizeof *row_functions) return -1;
  row_functions[mode](dst, src, n);
  return 0;
}

void choose_rows(row_function *table[2]) {
  table[0] = row_add;
  table[1] = cpu_flags & 4 ? row_max : row_xor;
}

const char *status_name(int status) {
  static const char *const names[] = {"ok", "short input", "bad header", "no memory"};
  return status >= 0 && status < 4 ? names[status] : "unknown";
}

int evaluate(const uint8_t *code, size_t n, int x) {
  unsigned a = x, b = 1, t;
  for (size_t pc = 0; pc < n; pc++) switch (code[pc] & 7) {
      case 0: a += b; break;
      case 1: a *= b; break;
      case 2: t = a, a = b, b = t; break;
      case 3: b = code[pc] >> 3; break;
      case 4: a = b ? a / b : 0; break;
      case 5: pc += a == 0; break;
      case 6: a ^= a >> 3; break;
      default: return (int)a;
    }
  return (int)b;
}

int for_each(const int *items, int n, int (*visit)(void *, int), void *context) {
  for (int i = 0; i < n; i++) {
    int stop = visit(context, items[i]);
    if (stop) return stop;
  }
  return 0;
}

bool set_level(int level) {
  if (level < 0 || level > 9) {
    report_error(22, "the level is from 0 to 9");
    return false;
  }
  settings.level = level;
  return true;
}

bool vector_push(struct vector *v, int item) {
  if (v->length == v->capacity) {
    size_t capacity = v->capacity ? 2 * v->capacity : 8;
    int *items = realloc(v->items, capacity * sizeof *items);
    if (!items) return false;
    v->items = items, v->capacity = capacity;
  }
  v->items[v->length++] = item;
  return true;
}
