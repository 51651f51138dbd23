#include "local/dictionary.h"

#include <algorithm>
#include <array>
#include <string>

#include "local/bisect.h"
#include "local/glob_scan.h"
#include "local/value_scan.h"
#include "model/row.h"
#include "model/value.h"

namespace riffle::local {

Dictionary::Dictionary(std::span<const std::string_view> sorted_values)
    : size_(static_cast<Code>(sorted_values.size())) {
  constexpr size_t kPadding = 64;
  constexpr size_t kReadAhead = 16;
  Array<uint64_t> starts(size_ + 1);
  for (Code code = 0; code < size_; ++code) {
    starts[code + 1] = starts[code] + 1 + sorted_values[code].size();
  }
  bytes_.assign(starts.back() + kPadding, kValueStart);
  for (Code code = 0; code < size_; ++code) {
    prefetch(sorted_values[std::min<size_t>(code + kReadAhead, size_ - 1)]);
    std::ranges::copy(sorted_values[code], &bytes_[starts[code] + 1]);
  }
  starts_ = PackedArray(starts);
}

Code Dictionary::lower_bound(std::string_view value, CodeRange range) const {
  const auto is_below = [&](size_t code) { return (*this)[static_cast<Code>(code)] < value; };
  return static_cast<Code>(bisect(range.begin, range.end, is_below));
}

// A batch of searches advances in step, so that their cache misses overlap.
std::vector<Code> Dictionary::lower_bounds(std::span<const std::string_view> values) const {
  constexpr size_t kBatch = 32;
  std::vector<Code> bounds(values.size());
  std::array<std::string_view, kBatch> probes;
  Code low = 0;
  for (size_t first = 0; first < values.size(); first += kBatch) {
    const size_t last = std::min(first + kBatch, values.size()) - 1;
    const Code high = lower_bound(values[last]);
    std::fill(&bounds[first], &bounds[last], low);
    bounds[last] = high;

    // Each bound is one of the `choices` codes from where it now stands.
    for (Code choices = high - low + 1; choices > 1; choices -= choices / 2) {
      const Code half = choices / 2;
      for (size_t index = first; index < last; ++index) {
        probes[index - first] = (*this)[bounds[index] + half - 1];
        __builtin_prefetch(probes[index - first].data());
      }
      for (size_t index = first; index < last; ++index) {
        bounds[index] += half * static_cast<Code>(probes[index - first] < values[index]);
      }
    }
    low = high;
  }
  return bounds;
}

std::optional<Code> Dictionary::find(std::string_view value) const {
  const Code code = lower_bound(value);
  return holds(code, value) ? std::optional(code) : std::nullopt;
}

CodeRange Dictionary::starting_with(std::string_view prefix) const {
  if (prefix.empty()) {
    return all();
  }
  return {lower_bound(prefix), lower_bound(std::string(prefix).append(kAboveAllValues))};
}

CodeRanges Dictionary::matching(const Glob& glob, CodeRange range) const {
  const GlobScan scan = compile_scan(glob);
  const SeparatedValues values{bytes_.data(), starts_[range.begin], starts_[range.end],
                               static_cast<uint8_t>(kValueStart)};
  CodeRanges found;
  for (const uint32_t index : scan_values(values, scan.steps)) {
    const Code code = range.begin + index;
    if (scan.is_exact || glob.matches((*this)[code])) {
      append_code(found, code);
    }
  }
  return found;
}

}  // namespace riffle::local
