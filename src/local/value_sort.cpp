#include "local/value_sort.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace riffle::local {
namespace {

constexpr size_t kDigitBytes = 7;

// The kDigitBytes that are read after `depth` others, and how many of them there are, or one more
// if the value goes on. Among values that agree so far, digits that differ order as the values do.
uint64_t digit_of(std::string_view value, size_t depth, Reading reading) {
  const bool forwards = reading == Reading::forwards;
  const size_t left = value.size() - depth;
  const char* const unread = value.data() + (forwards ? depth : 0);
  uint64_t bytes = 0;
  if (left > kDigitBytes) {
    std::memcpy(&bytes, forwards ? unread : unread + left - sizeof bytes, sizeof bytes);
    return ((forwards ? __builtin_bswap64(bytes) : bytes) & ~uint64_t{0xFF}) | (kDigitBytes + 1);
  }
  for (size_t index = 0; index < left; ++index) {
    const auto byte = static_cast<unsigned char>(unread[forwards ? index : left - 1 - index]);
    bytes |= uint64_t{byte} << (56 - 8 * index);
  }
  return bytes | left;
}

}  // namespace

// Sorts by one digit, then each run of equal digits by the next, so that no comparison has to
// follow a pointer.
Array<SortedValue> sort_values(std::span<const std::string_view> values, Reading reading) {
  Array<SortedValue> order(values.size());
  for (uint32_t index = 0; index < order.size(); ++index) {
    order[index].index = index;
  }
  std::vector<std::pair<std::span<SortedValue>, size_t>> unsorted{{order, 0}};
  while (!unsorted.empty()) {
    const auto [run, depth] = unsorted.back();
    unsorted.pop_back();
    for (SortedValue& value : run) {
      value.digit = digit_of(values[value.index], depth, reading);
    }
    boost::sort::pdqsort_branchless(
        run.begin(), run.end(),
        [](const SortedValue& left, const SortedValue& right) { return left.digit < right.digit; });
    for (size_t first = 0, end = 1; first < run.size(); first = end++) {
      const bool is_last_digit = (run[first].digit & 0xFF) <= kDigitBytes;
      for (; end < run.size() && run[end].digit == run[first].digit; ++end) {
        run[end].repeats = is_last_digit;
      }
      if (!is_last_digit && end - first > 1) {
        unsorted.emplace_back(run.subspan(first, end - first), depth + kDigitBytes);
      }
    }
  }
  return order;
}

}  // namespace riffle::local
