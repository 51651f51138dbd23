#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "local/bitmap.h"
#include "local/dictionary.h"
#include "local/ordering.h"
#include "local/packed_array.h"
#include "local/postings.h"
#include "local/suffix_order.h"
#include "local/word_index.h"
#include "model/schema.h"

namespace riffle::local {

// One field of one segment: each row's values as codes, and each code's rows. Immutable.
class ColumnIndex {
 public:
  ColumnIndex(const Field& field, CodedValues values, const std::stop_token& stop);

  size_t rows() const { return rows_; }
  bool is_list() const { return is_list_; }
  const Dictionary& dictionary() const { return dictionary_; }

  // Only where scanning the dictionary would be slow, and the first not for a list.
  const std::optional<SuffixOrder>& suffixes() const { return suffixes_; }
  const std::optional<WordIndex>& words() const { return words_; }

  Bitmap rows_with(std::span<const CodeRange> ranges) const {
    return is_list_ ? postings_.rows_with(ranges) : ordering_.rows_with(ranges);
  }

  // Calls `visit(row, code)` for each value of each of the rows, in turn.
  template <typename Visit>
  void for_each_code(std::span<const RowNumber> rows, Visit visit) const {
    constexpr size_t kAhead = 24;
    const Code none = absent();
    for (size_t index = 0; index < rows.size(); ++index) {
      const RowNumber row = rows[index];
      const RowNumber later = rows[std::min(index + kAhead, rows.size() - 1)];
      if (is_list_) {
        list_starts_.prefetch(later);
        codes_.prefetch(list_starts_[rows[std::min(index + kAhead / 2, rows.size() - 1)]]);
        codes_.for_each(list_starts_[row], list_starts_[row + 1],
                        [&](uint64_t code) { visit(row, static_cast<Code>(code)); });
        continue;
      }
      codes_.prefetch(later);
      if (const Code code = code_of(row); code != none) {
        visit(row, code);
      }
    }
  }

  // Only for a list.
  const Postings& postings() const { return postings_; }

  // Only for a column that is not a list.
  Code absent() const { return dictionary_.size(); }
  Code code_of(RowNumber row) const { return static_cast<Code>(codes_[row]); }
  const Ordering& ordering() const { return ordering_; }

  size_t memory_bytes() const;

 private:
  size_t rows_;
  bool is_list_;
  Dictionary dictionary_;
  PackedArray codes_;        // By row, or the lists end to end.
  PackedArray list_starts_;  // By row, and one more.
  Ordering ordering_;
  Postings postings_;
  std::optional<WordIndex> words_;
  std::optional<SuffixOrder> suffixes_;
};

}  // namespace riffle::local
