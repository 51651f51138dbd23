#pragma once

#include "local/bitmap.h"
#include "local/column_index.h"
#include "query/glob.h"

namespace riffle::local {

// The rows with a value that matches. Unless `wanted` is null, rows outside it may be left out.
//
// It takes the cheaper of two ways: scanning the part of the dictionary that has the glob's prefix,
// or narrowing the rows by the glob's suffix and words, and then checking those that are left.
Bitmap rows_like(const ColumnIndex& column, const Glob& glob, const Bitmap* wanted);

}  // namespace riffle::local
