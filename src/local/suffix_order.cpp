#include "local/suffix_order.h"

#include <algorithm>

#include "local/bisect.h"
#include "local/column_index.h"
#include "local/value_sort.h"

namespace riffle::local {
namespace {

bool precedes_backwards(std::string_view left, std::string_view right) {
  return std::lexicographical_compare(left.rbegin(), left.rend(), right.rbegin(), right.rend(),
                                      std::char_traits<char>::lt);
}

}  // namespace

SuffixOrder::SuffixOrder(const ColumnIndex& column) {
  Array<std::string_view> values(column.dictionary().size());
  for (Code code = 0; code < values.size(); ++code) {
    values[code] = column.dictionary()[code];
  }
  const Ordering& ordering = column.ordering();
  Array<RowNumber> rows;
  rows.reserve(column.rows());
  for (const SortedValue& value : sort_values(values, Reading::backwards)) {
    const size_t end = ordering.start(value.index + 1);
    for (size_t position = ordering.start(value.index); position < end; ++position) {
      rows.push_back(ordering.row_at(position));
    }
  }
  rows_ = PackedArray(rows);
}

Bitmap SuffixOrder::rows_ending_with(const ColumnIndex& column, std::string_view suffix) const {
  const auto value_at = [&](size_t position) {
    return column.dictionary()[column.code_of(static_cast<RowNumber>(rows_[position]))];
  };
  const size_t begin = bisect(0, rows_.size(), [&](size_t position) {
    return precedes_backwards(value_at(position), suffix);
  });
  const size_t end = bisect(begin, rows_.size(),
                            [&](size_t position) { return value_at(position).ends_with(suffix); });
  Bitmap rows = Bitmap::none(column.rows());
  rows_.for_each(begin, end, [bits = rows.bits()](size_t row) { set_bit(bits, row); });
  return rows;
}

}  // namespace riffle::local
