#pragma once

#include <optional>
#include <span>
#include <string>

#include "local/column_index.h"

namespace riffle::local {

// A value's rank in one direction of a column. Absent is last in both.
using Grade = uint32_t;

// Where one value of an order key falls among a column's grades.
struct Bound {
  Grade grade = 0;        // Lower grades come before the value.
  bool is_exact = false;  // Whether the value is that grade's.
};

// One sort key, in one segment.
struct SortColumn {
  const ColumnIndex* index = nullptr;
  bool descending = false;
  bool is_id = false;

  Grade absent() const { return index->absent(); }

  // Turns a code into its grade, and a grade into its code.
  uint32_t mirrored(uint32_t number) const {
    return descending && number != absent() ? absent() - 1 - number : number;
  }

  Code code_of(RowNumber row) const { return is_id ? row : index->code_of(row); }
  Grade grade_of(RowNumber row) const { return mirrored(code_of(row)); }

  Bound bound_of(const std::optional<std::string>& value) const {
    if (!value) {
      return {absent(), true};
    }
    const Code code = index->dictionary().lower_bound(*value);
    const bool is_exact = index->dictionary().holds(code, *value);
    return {descending ? absent() - code - (is_exact ? 1 : 0) : code, is_exact};
  }
};

// Its last is the id.
using SortColumns = std::span<const SortColumn>;

}  // namespace riffle::local
