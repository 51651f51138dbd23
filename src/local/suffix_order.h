#pragma once

#include <cstddef>
#include <string_view>

#include "local/bitmap.h"
#include "local/packed_array.h"

namespace riffle::local {

class ColumnIndex;

// A column's rows by their values read backwards, so that those with one suffix lie together.
// Absent values are left out.
class SuffixOrder {
 public:
  // `column` must be no list, and need be complete only in its dictionary and ordering.
  explicit SuffixOrder(const ColumnIndex& column);

  // `column` must be the same.
  Bitmap rows_ending_with(const ColumnIndex& column, std::string_view suffix) const;

  size_t memory_bytes() const { return rows_.memory_bytes(); }

 private:
  PackedArray rows_;
};

}  // namespace riffle::local
