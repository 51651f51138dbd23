#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "local/bitmap.h"
#include "local/column_index.h"
#include "local/memory.h"
#include "local/packed_array.h"
#include "model/schema.h"

namespace riffle::local {

// The columns of some rows. Rows are numbered in id order, so a row's number is its id's code.
class Columns {
 public:
  explicit Columns(std::vector<ColumnIndex> columns);

  size_t rows() const { return columns_.front().rows(); }
  const ColumnIndex& operator[](Column column) const { return columns_[column]; }

  std::string_view id_of(RowNumber row) const { return columns_[kIdColumn].dictionary()[row]; }
  std::optional<RowNumber> find(std::string_view id) const {
    return columns_[kIdColumn].dictionary().find(id);
  }

  size_t memory_bytes() const { return memory_bytes_; }

 private:
  std::vector<ColumnIndex> columns_;
  size_t memory_bytes_ = 0;
};

// The JSON of each row.
class Records {
 public:
  // Where one record lies among the bytes of all.
  static uint64_t place(size_t start, size_t size) { return start << kSizeBits | size; }

  Records(Bytes json, const Array<uint64_t>& places) : json_(std::move(json)), places_(places) {}

  std::string_view operator[](RowNumber row) const {
    const uint64_t place = places_[row];
    return {json_.data() + (place >> kSizeBits), place % (uint64_t{1} << kSizeBits)};
  }

  size_t memory_bytes() const { return json_.size() + places_.memory_bytes(); }

  // The most JSON for which places fit a PackedArray.
  static constexpr size_t kSizeBits = 21;
  static constexpr size_t kMaxBytes = size_t{1} << (56 - kSizeBits);

 private:
  Bytes json_;
  PackedArray places_;
};

// Rows that were indexed together, less those that have changed since. Cheap to copy.
struct Segment {
  std::shared_ptr<const Columns> columns;
  std::shared_ptr<const Records> records;  // Null if they are left in Redis.
  std::shared_ptr<const Bitmap> live;      // Null if all rows are.
  size_t live_rows = 0;

  bool is_live(RowNumber row) const { return !live || live->contains(row); }
  Bitmap copy_live() const { return live ? *live : Bitmap::all(columns->rows()); }
  size_t memory_bytes() const;
};

}  // namespace riffle::local
