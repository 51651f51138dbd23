#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <vector>

namespace riffle {

// Leaves the `limit` most frequent items, in order, ties by value. Each has a `count` and a
// `value`.
template <typename Counted>
void keep_most_frequent(std::vector<Counted>& items, size_t limit) {
  const auto end = items.begin() + static_cast<ptrdiff_t>(std::min(limit, items.size()));
  std::ranges::partial_sort(items, end, [](const Counted& left, const Counted& right) {
    return std::tie(right.count, left.value) < std::tie(left.count, right.value);
  });
  items.erase(end, items.end());
}

}  // namespace riffle
