#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "model/schema.h"

namespace riffle::test {

// Seeded records and filters, with columns of every shape that the index treats in its own way:
// few values and many, skewed, absent, in id order, lists, and text in several scripts.
class Sample {
 public:
  explicit Sample(uint64_t seed) : random_(seed) {}

  static Schema schema(bool has_string_ids);

  size_t below(size_t end) { return random_() % end; }

  template <typename Item>
  const Item& pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  std::string record(size_t number, bool has_string_ids);

  // For records whose numbers are below `records`.
  std::string filter(size_t records, int depth = 0);

  std::string text(size_t pieces);
  std::string glob();

 private:
  size_t skewed(size_t end) { return below(below(below(end) + 1) + 1); }
  std::string condition(size_t records);
  std::string pattern_condition();
  std::string needle();

  std::mt19937_64 random_;
  std::vector<std::string> texts_;  // Some that records hold.
};

}  // namespace riffle::test
