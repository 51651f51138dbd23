#include "local/segment.h"

#include <utility>

#include "model/limits.h"

namespace riffle::local {

// With room for an added `_id`.
static_assert(limits::kRecordBytes <= size_t{1} << (Records::kSizeBits - 1));

Columns::Columns(std::vector<ColumnIndex> columns) : columns_(std::move(columns)) {
  for (const ColumnIndex& column : columns_) {
    memory_bytes_ += column.memory_bytes();
  }
}

size_t Segment::memory_bytes() const {
  return columns->memory_bytes() + (records ? records->memory_bytes() : 0) +
         (live ? live->bits().size_bytes() : 0);
}

}  // namespace riffle::local
