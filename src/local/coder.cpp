#include "local/coder.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <xxhash.h>

namespace riffle::local {
namespace {

constexpr size_t kDigitBytes = 7;

struct SortedValue {
  uint64_t digit;
  Code index;
  bool repeats;  // Whether it equals the value before it.
};

// The next kDigitBytes of `value`, and how many bytes are left, or one more if there are more.
// Among values that agree up to `depth`, digits that differ order as the values do.
uint64_t digit_of(std::string_view value, size_t depth) {
  const size_t left = value.size() - depth;
  uint64_t bytes = 0;
  if (left > kDigitBytes) {
    std::memcpy(&bytes, value.data() + depth, sizeof bytes);
  } else {
    std::copy_n(value.data() + depth, left, reinterpret_cast<char*>(&bytes));
  }
  return (__builtin_bswap64(bytes) & ~uint64_t{0xFF}) | std::min(left, kDigitBytes + 1);
}

// Sorts by one digit, then each run of equal digits by the next, so that no comparison has to
// follow a pointer.
Array<SortedValue> sorted(std::span<const std::string_view> values) {
  Array<SortedValue> order(values.size());
  for (Code index = 0; index < order.size(); ++index) {
    order[index].index = index;
  }
  std::vector<std::pair<std::span<SortedValue>, size_t>> unsorted{{order, 0}};
  while (!unsorted.empty()) {
    const auto [run, depth] = unsorted.back();
    unsorted.pop_back();
    for (SortedValue& value : run) {
      value.digit = digit_of(values[value.index], depth);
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

}  // namespace

size_t Coder::Hash::operator()(std::string_view value) const {
  return XXH3_64bits(value.data(), value.size());
}

// Hashing only spares the sort some repeats, so it stops once most values prove distinct.
void Coder::add(std::string_view value) {
  constexpr size_t kSample = size_t{1} << 16;
  auto index = static_cast<Code>(values_.size());
  if (index < kSample || 2 * size_t{index} < lists_.codes.size()) {
    index = indexes_.try_emplace(value, index).first->second;
  }
  if (index == values_.size()) {
    values_.push_back(value);
  }
  lists_.codes.push_back(index);
}

CodedValues Coder::finish() && {
  Array<std::string_view> distinct;
  distinct.reserve(values_.size());
  Array<Code> code_of(values_.size());
  for (const SortedValue& value : sorted(values_)) {
    if (!value.repeats) {
      distinct.push_back(values_[value.index]);
    }
    code_of[value.index] = static_cast<Code>(distinct.size() - 1);
  }
  for (Code& code : lists_.codes) {
    code = code_of[code];
  }
  return {Dictionary(distinct), std::move(lists_)};
}

}  // namespace riffle::local
