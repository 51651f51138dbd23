#include "local/column_index.h"

#include <utility>

#include "local/coder.h"
#include "local/stopped.h"

namespace riffle::local {
namespace {

// Words name rows, so their lists grow with the rows however few the distinct values are. Values
// that repeat a lot are left to a scan for as long as that is tolerable.
bool is_worth_indexing_words(const CodedValues& values) {
  constexpr size_t kQuickScanBytes = size_t{16} << 10;
  constexpr size_t kTolerableScanBytes = size_t{1} << 20;
  const bool repeats_a_lot = values.lists.codes.size() > size_t{32} * values.dictionary.size();
  return values.dictionary.bytes_in(values.dictionary.all()) >
         (repeats_a_lot ? kTolerableScanBytes : kQuickScanBytes);
}

}  // namespace

ColumnIndex::ColumnIndex(const Field& field, CodedValues values, const std::stop_token& stop)
    : rows_(values.lists.rows()), is_list_(field.is_list) {
  if (is_string(field.type) && is_worth_indexing_words(values)) {
    words_.emplace(values, stop);
  }
  dictionary_ = std::move(values.dictionary);
  const CodeLists& lists = values.lists;
  if (is_list_) {
    codes_ = PackedArray(lists.codes);
    list_starts_ = PackedArray(lists.starts);
    postings_ = Postings(lists, dictionary_.size());
    return;
  }
  Array<Code> codes(rows_);
  for (size_t row = 0; row < rows_; ++row) {
    codes[row] = lists[row].empty() ? absent() : lists[row].front();
  }
  codes_ = PackedArray(codes);
  ordering_ = Ordering(codes, absent());
  if (words_) {
    throw_if_stopped(stop);
    suffixes_.emplace(*this);
  }
}

size_t ColumnIndex::memory_bytes() const {
  return sizeof(ColumnIndex) + dictionary_.memory_bytes() + codes_.memory_bytes() +
         list_starts_.memory_bytes() + ordering_.memory_bytes() + postings_.memory_bytes() +
         (words_ ? words_->memory_bytes() : 0) + (suffixes_ ? suffixes_->memory_bytes() : 0);
}

}  // namespace riffle::local
