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

Counts tally(const ColumnIndex& column, std::span<const RowNumber> rows) {
  Counts counts(column.dictionary().size());
  column.for_each_code(rows, [data = counts.data()](RowNumber, Code code) { ++data[code]; });
  return counts;
}

double cost_by_code(const ColumnIndex& column) {
  const CodeRange all = column.dictionary().all();
  return cost::kLookup * all.end + (column.is_list() ? column.postings().estimate({&all, 1}).cost
                                                     : column.ordering().cost_of_counts());
}

Counts counts_by_code(const ColumnIndex& column, const RowSet& rows) {
  const size_t others = column.rows() - rows.size();
  if (others == 0) {
    return counts_of_all_rows(column);
  }
  const double row_cost = cost::kCode * (column.is_list() ? 4 : 1);
  if (cost_by_code(column) < row_cost * static_cast<double>(std::min(rows.size(), others))) {
    return column.is_list() ? column.postings().counts(rows.bitmap())
                            : column.ordering().counts(rows.bitmap());
  }
  if (rows.size() <= others) {
    return tally(column, rows.list());
  }
  Bitmap other_rows = rows.bitmap();
  other_rows.invert();
  Counts counts = counts_of_all_rows(column);
  std::ranges::transform(counts, tally(column, other_rows.list(others)), counts.begin(),
                         std::minus());
  return counts;
}

// Takes no time for the codes that no row has.
std::vector<CodeCount> count_by_sorting(const ColumnIndex& column,
                                        std::span<const RowNumber> rows) {
  std::vector<Code> codes;
  codes.reserve(rows.size());
  column.for_each_code(rows, [&](RowNumber, Code code) { codes.push_back(code); });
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

std::vector<CodeCount> count_codes(const ColumnIndex& column, const RowSet& rows) {
  if (rows.size() * 16 < column.dictionary().size()) {
    return count_by_sorting(column, rows.list());
  }
  const Counts counts = counts_by_code(column, rows);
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
