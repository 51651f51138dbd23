#include "local/code_counts.h"

#include <algorithm>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "local/costs.h"

namespace riffle::local {
namespace {

using Counts = std::vector<uint32_t>;  // By code.

Counts counts_of_all_rows(const ColumnIndex& column) {
  return column.is_list() ? column.postings().counts() : column.ordering().counts();
}

// Adds `step` for each code of each row.
void tally(const ColumnIndex& column, std::span<const RowNumber> rows, uint32_t step,
           Counts& counts) {
  for (const RowNumber row : rows) {
    column.for_each_code(row, [&](Code code) { counts[code] += step; });
  }
}

double cost_by_code(const ColumnIndex& column) {
  const CodeRange all = column.dictionary().all();
  return cost::kLookup * all.end + (column.is_list() ? column.postings().estimate({&all, 1}).cost
                                                     : column.ordering().cost_of_counts());
}

Counts counts_by_code(const ColumnIndex& column, const Bitmap& rows, size_t count) {
  const size_t others = column.rows() - count;
  const double row_cost = cost::kCode * (column.is_list() ? 4 : 1);
  if (others > 0 &&
      cost_by_code(column) < row_cost * static_cast<double>(std::min(count, others))) {
    return column.is_list() ? column.postings().counts(rows) : column.ordering().counts(rows);
  }
  if (count <= others) {
    Counts counts(column.dictionary().size());
    tally(column, rows.list(count), 1, counts);
    return counts;
  }
  Counts counts = counts_of_all_rows(column);
  if (others > 0) {
    Bitmap other_rows = rows;
    other_rows.invert();
    tally(column, other_rows.list(others), ~uint32_t{0}, counts);
  }
  return counts;
}

// Takes no time for the codes that no row has.
std::vector<CodeCount> count_by_sorting(const ColumnIndex& column,
                                        std::span<const RowNumber> rows) {
  std::vector<Code> codes;
  codes.reserve(rows.size());
  for (const RowNumber row : rows) {
    column.for_each_code(row, [&](Code code) { codes.push_back(code); });
  }
  boost::sort::pdqsort_branchless(codes.begin(), codes.end());
  std::vector<CodeCount> counts;
  for (const Code code : codes) {
    if (counts.empty() || counts.back().code != code) {
      counts.push_back({code, 0});
    }
    ++counts.back().count;
  }
  return counts;
}

}  // namespace

std::vector<CodeCount> count_codes(const ColumnIndex& column, const Bitmap& rows, size_t count) {
  if (count * 16 < column.dictionary().size()) {
    return count_by_sorting(column, rows.list(count));
  }
  const Counts counts = counts_by_code(column, rows, count);
  std::vector<CodeCount> used(counts.size());
  size_t size = 0;
  for (Code code = 0; code < counts.size(); ++code) {
    used[size] = {code, counts[code]};
    size += counts[code] > 0 ? 1 : 0;
  }
  used.resize(size);
  return used;
}

RowNumber find_row_with(const ColumnIndex& column, Code code, const Bitmap& rows) {
  if (column.is_list()) {
    const CodeRange range{code, code + 1};
    Bitmap both = column.rows_with({&range, 1});
    both.intersect(rows);
    return both.first();
  }
  size_t position = column.ordering().start(code);
  while (!rows.contains(column.ordering().row_at(position))) {
    ++position;
  }
  return column.ordering().row_at(position);
}

}  // namespace riffle::local
