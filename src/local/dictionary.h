#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "local/memory.h"
#include "local/packed_array.h"
#include "query/glob.h"

namespace riffle::local {

// A value's rank in a Dictionary.
using Code = uint32_t;

struct CodeRange {
  Code begin = 0;
  Code end = 0;  // Exclusive.
};

// Disjoint, and in order.
using CodeRanges = std::vector<CodeRange>;

// `code` must lie above those already there.
inline void append_code(CodeRanges& ranges, Code code) {
  if (!ranges.empty() && ranges.back().end == code) {
    ++ranges.back().end;
  } else {
    ranges.push_back({code, code + 1});
  }
}

// Distinct values in order, end to end, so that a range of them can be scanned as one text.
class Dictionary {
 public:
  Dictionary() = default;
  explicit Dictionary(std::span<const std::string_view> sorted_values);

  Code size() const { return size_; }
  CodeRange all() const { return {0, size_}; }

  std::string_view operator[](Code code) const {
    const size_t start = starts_[code] + 1;
    return {bytes_.data() + start, starts_[code + 1] - start};
  }

  // The first code whose value is not below `value`.
  Code lower_bound(std::string_view value) const { return lower_bound(value, all()); }

  // The same for each of some values, which must be in order. Quicker than one at a time.
  std::vector<Code> lower_bounds(std::span<const std::string_view> values) const;

  bool holds(Code code, std::string_view value) const {
    return code < size_ && (*this)[code] == value;
  }
  std::optional<Code> find(std::string_view value) const;
  CodeRange starting_with(std::string_view prefix) const;

  // The codes in `range` whose values match.
  CodeRanges matching(const Glob& glob, CodeRange range) const;

  size_t bytes_in(CodeRange range) const { return starts_[range.end] - starts_[range.begin]; }
  size_t memory_bytes() const { return bytes_.size() + starts_.memory_bytes(); }

 private:
  Code lower_bound(std::string_view value, CodeRange range) const;

  Code size_ = 0;
  Bytes bytes_;         // kValueStart before each value and after the last, then padding.
  PackedArray starts_;  // Where each of those kValueStart is.
};

}  // namespace riffle::local
