#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "local/bitmap.h"
#include "local/dictionary.h"
#include "local/packed_array.h"

namespace riffle::local {

struct CodeLists;

// The rows of each code, where a row can have many: a bitmap if the code is frequent, else a list.
class Postings {
 public:
  struct Estimate {
    double rows = 0;  // Too high by the rows that have several of the codes.
    double cost = 0;  // Of rows_with.
  };

  Postings() = default;
  Postings(const CodeLists& lists, Code codes);

  Bitmap rows_with(std::span<const CodeRange> ranges) const;
  Estimate estimate(std::span<const CodeRange> ranges) const;

  // For each code, how many rows have it: of all rows, or of `rows`.
  std::vector<uint32_t> counts() const;
  std::vector<uint32_t> counts(const Bitmap& rows) const;

  size_t memory_bytes() const;

 private:
  struct Frequent {
    Code code;
    uint32_t rows;
  };

  template <typename Visit>
  void for_each_frequent(std::span<const CodeRange> ranges, Visit visit) const;

  size_t rows_ = 0;
  std::vector<Frequent> frequent_;  // In order. Their lists are empty.
  BitmapTable bitmaps_;             // As `frequent_`.
  PackedArray listed_;              // The lists, end to end.
  PackedArray starts_;              // By code, and one more.
};

}  // namespace riffle::local
