// Each case of `pick` reaches code or data in another way.

void *memcpy(void *, const void *, unsigned long);
void *memset(void *, int, unsigned long);
double exp2(double);

long total;
short steps[4] = {3, -5, 7, 11};
const char *const names[] = {"one", "two", "three"};
static char buffer[64];

__attribute__((noinline)) long tally(long n) { return total += n + steps[n & 3]; }
static long twice(long n) { return 2 * n; }
long (*handlers[])(long) = {tally, twice};

long pick(long key, long n) {
  switch (key) {
  case 0: return tally(n) + 1;
  case 1: return names[n % 3][1];
  case 2: return handlers[n & 1](n);
  case 3: return n * 3.14159;
  case 4: memset(buffer, 9, n); return buffer[n / 2];
  case 5: memcpy(buffer, "a string that is long enough to copy", n); return buffer[n - 1];
  case 6: return exp2(n);
  case 7: return steps[n & 3];
  default: return -1;
  }
}

int main(void) { return 0; }
