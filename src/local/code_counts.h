#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "local/bitmap.h"
#include "local/column_index.h"

namespace riffle::local {

struct CodeCount {
  Code code;
  uint32_t count;
};

// How many of some rows have each code: in the order of the codes, without those that none has.
std::vector<CodeCount> count_codes(const ColumnIndex& column, const RowSet& rows);

// One of `rows` that has `code`. There must be one.
RowNumber find_row_with(const ColumnIndex& column, Code code, const Bitmap& rows);

}  // namespace riffle::local
