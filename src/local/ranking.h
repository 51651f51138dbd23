#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "local/bitmap.h"
#include "local/sort_column.h"
#include "query/plan.h"

namespace riffle::local {

// Some rows of one segment in the order of a sort, without sorting them all.
class Ranking {
 public:
  virtual ~Ranking() = default;

  virtual void append_rows(RankRange ranks, std::vector<RowNumber>& rows) = 0;

  // How many rows come before the key with these bounds, one for each sort key.
  virtual size_t count_below(std::span<const Bound> key, bool or_equal) = 0;
};

// For few rows. It reads the sort keys of each.
std::unique_ptr<Ranking> rank_by_selection(SortColumns sort, std::span<const RowNumber> rows);

// `matches` must outlive the result. They all have codes in `codes` in the first sort column, and
// about `page` of them will be asked for.
std::unique_ptr<Ranking> rank_matches(SortColumns sort, const RowSet& matches, CodeRange codes,
                                      size_t page);

}  // namespace riffle::local
