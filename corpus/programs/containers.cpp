// Ordinary uses of the standard containers, for measuring false alarms.
#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

int sum(const std::vector<int> &v) { return std::accumulate(v.begin(), v.end(), 0); }
void scale(std::vector<float> &v, float k) { for (auto &x : v) x *= k; }
void append(std::vector<int> &v, int x) { v.push_back(x); }
int checked(const std::vector<int> &v, size_t at) { return v.at(at); }
void reverse(std::vector<short> &v) { std::reverse(v.begin(), v.end()); }
bool contains(const std::vector<int> &v, int x) { return std::find(v.begin(), v.end(), x) != v.end(); }
std::vector<int> copy(const std::vector<int> &v) { return v; }
void drop_zeros(std::vector<int> &v) { v.erase(std::remove(v.begin(), v.end(), 0), v.end()); }

std::vector<int> squares(unsigned n) {
  std::vector<int> v;
  for (unsigned i = 0; i < n % 64; i++) v.push_back(i * i);
  return v;
}

std::vector<double> zeros(uint8_t n) { return std::vector<double>(n); }

int median(std::array<int, 7> a) {
  std::sort(a.begin(), a.end());
  return a[3];
}

int dot(const std::array<int8_t, 32> &a, const std::array<int8_t, 32> &b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0);
}

size_t spaces(const std::string &s) { return std::count(s.begin(), s.end(), ' '); }
bool is_same(const std::string &a, const std::string &b) { return a == b; }
std::string greeting() { return "hello, scalable world"; }
std::string repeated(uint8_t n, char c) { return std::string(n, c); }
bool is_option(std::string_view s) { return s.substr(0, 2) == "--"; }

std::optional<int> first_negative(const std::vector<int> &v) {
  for (int x : v)
    if (x < 0) return x;
  return std::nullopt;
}

std::unique_ptr<int> boxed(int x) { return std::make_unique<int>(x); }
void reset(std::unique_ptr<long> &p) { p.reset(); }

int lookup(const std::map<int, int> &m, int key) {
  auto it = m.find(key);
  return it == m.end() ? -1 : it->second;
}

size_t distinct(const int *p, uint8_t n) {
  std::unordered_map<int, int> counts;
  for (int i = 0; i < n % 8; i++) counts[p[i]]++;
  return counts.size();
}

int front(const std::list<int> &l) { return l.empty() ? 0 : l.front(); }
int last(const std::deque<int> &d) { return d.empty() ? 0 : d.back(); }
