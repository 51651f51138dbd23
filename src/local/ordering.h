#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "local/bitmap.h"
#include "local/dictionary.h"
#include "local/packed_array.h"

namespace riffle::local {

// A column's rows by code and then by row number, which is the order of a sort on that column and
// the id. A range of codes is then a range of positions.
//
// Some dozens of positions are cuts, each with a bitmap of the rows before it. So the rows of any
// range are the difference of two bitmaps and two short edges. Both ends of a frequent code are
// cuts, and it has no edges.
class Ordering {
 public:
  Ordering() = default;

  // `codes` is by row. None is above `absent`.
  Ordering(std::span<const Code> codes, Code absent);

  size_t size() const { return rows_.size(); }
  RowNumber row_at(size_t position) const { return static_cast<RowNumber>(rows_[position]); }

  // The first position of a code, up to absent + 1.
  size_t start(Code code) const { return starts_[code]; }

  // The index of the cut that is nearest to `position`. The first is at 0, and the last at size().
  size_t nearest_cut(size_t position) const;
  std::span<const uint32_t> cuts() const { return cuts_; }

  // How many of `rows` lie before a cut, or at the positions [begin, end).
  size_t count_before_cut(size_t cut, const Bitmap& rows) const;
  size_t count_between(size_t begin, size_t end, const Bitmap& rows) const;

  Bitmap rows_with(std::span<const CodeRange> ranges) const;

  // For each code but absent, how many rows have it: of all rows, or of `rows`.
  std::vector<uint32_t> counts() const;
  std::vector<uint32_t> counts(const Bitmap& rows) const;
  double cost_of_counts() const;

  // What a pass over one bitmap costs, in positions walked.
  size_t positions_per_pass() const;

  size_t memory_bytes() const;

 private:
  size_t frequent_size() const;
  void choose_cuts(std::span<const uint32_t> starts);
  bool is_quicker_by_cuts(size_t begin, size_t end) const;
  Bitmap rows_by_cuts(size_t begin, size_t end) const;
  void flip_listed(size_t from, size_t to, MutableBits bits) const;

  PackedArray rows_;    // By position.
  PackedArray starts_;  // By code.
  std::vector<uint32_t> cuts_;
  size_t frequent_codes_ = 0;
  size_t rows_of_frequent_codes_ = 0;
  BitmapTable before_;  // By cut.
};

inline size_t distance_between(size_t from, size_t to) {
  return from < to ? to - from : from - to;
}

}  // namespace riffle::local
