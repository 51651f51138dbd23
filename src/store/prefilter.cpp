// Lua's plain search stops at each occurrence of a needle's first byte. Each row that the first
// group finds is then cut out and tried on the others, which costs far more than a stop. So the
// group that passes fewest goes first, and each needle starts at a byte that is rare.

#include "store/prefilter.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "model/row.h"

namespace riffle::store {
namespace {

constexpr size_t kStopsPerHit = 50;
constexpr size_t kMostSkippedBytes = 6;

// A first group must pass fewer than one row in this many, and a later one fewer than half.
constexpr size_t kRowsPerFirstHit = 12;

class Sample {
 public:
  explicit Sample(std::string_view rows) : rows_(rows) {
    for (const unsigned char byte : rows) {
      ++occurrences_[byte];
    }
  }

  size_t rows() const { return stops_at(kRowStart); }

  size_t rows_with(std::string_view needle) const {
    size_t count = 0;
    for (std::string_view rest = rows_; !rest.empty(); ++count) {
      const void* hit = memmem(rest.data(), rest.size(), needle.data(), needle.size());
      if (hit == nullptr) {
        break;
      }
      const size_t next_row = rest.find(kRowStart, static_cast<const char*>(hit) - rest.data() + 1);
      rest.remove_prefix(std::min(next_row, rest.size()));
    }
    return count;
  }

  // The end of `needle` that is cheapest to search for.
  std::string_view quickest_end(std::string_view needle) const {
    std::string_view quickest = needle;
    size_t least_cost = cost_of(needle);
    for (size_t skipped = 1; skipped <= kMostSkippedBytes && skipped < needle.size(); ++skipped) {
      if (const size_t cost = cost_of(needle.substr(skipped)); cost < least_cost) {
        least_cost = cost;
        quickest = needle.substr(skipped);
      }
    }
    return quickest;
  }

 private:
  size_t stops_at(char byte) const { return occurrences_[static_cast<unsigned char>(byte)]; }

  size_t cost_of(std::string_view needle) const {
    return stops_at(needle.front()) + kStopsPerHit * rows_with(needle);
  }

  std::string_view rows_;
  std::array<size_t, 256> occurrences_{};
};

}  // namespace

Prefilter fitted_to(const Prefilter& prefilter, std::string_view sample) {
  if (prefilter.empty()) {
    return {};
  }
  const Sample rows(sample);
  std::vector<std::pair<size_t, std::vector<std::string>>> by_hits;
  for (const std::vector<std::string>& group : prefilter) {
    auto& [hits, needles] = by_hits.emplace_back();
    for (const std::string& needle : group) {
      hits += rows.rows_with(needles.emplace_back(rows.quickest_end(needle)));
    }
  }
  std::ranges::sort(by_hits);

  Prefilter fitted;
  for (auto& [hits, needles] : by_hits) {
    if (hits * (fitted.empty() ? kRowsPerFirstHit : 2) > rows.rows()) {
      break;
    }
    fitted.push_back(std::move(needles));
  }
  return fitted;
}

}  // namespace riffle::store
