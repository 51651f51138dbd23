#include "local/like.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "local/costs.h"

namespace riffle::local {
namespace {

// Works in batches, a stage at a time, so that the cache misses of a batch overlap.
Bitmap checked_rows(const ColumnIndex& column, const Glob& glob, std::span<const RowNumber> rows) {
  constexpr size_t kBatchRows = 128;
  struct Candidate {
    RowNumber row;
    Code code;
    std::string_view value;
  };
  Bitmap matches = Bitmap::none(column.rows());
  std::vector<Candidate> batch;
  batch.reserve(kBatchRows);
  for (size_t first = 0; first < rows.size(); first += kBatchRows) {
    batch.clear();
    column.for_each_code(rows.subspan(first, std::min(kBatchRows, rows.size() - first)),
                         [&](RowNumber row, Code code) {
                           batch.push_back({row, code, {}});
                         });
    for (Candidate& candidate : batch) {
      candidate.value = column.dictionary()[candidate.code];
      prefetch(candidate.value);
    }
    for (const Candidate& candidate : batch) {
      if (glob.matches(candidate.value)) {
        matches.insert(candidate.row);
      }
    }
  }
  return matches;
}

class LikeSearch {
 public:
  LikeSearch(const ColumnIndex& column, const Glob& glob, const Bitmap* wanted)
      : column_(column),
        glob_(glob),
        prefixed_(column.dictionary().starting_with(glob.prefix())),
        candidates_(wanted),
        count_(wanted != nullptr ? wanted->count() : column.rows()) {
    const Dictionary& dictionary = column.dictionary();
    const double value_bytes =
        static_cast<double>(dictionary.bytes_in(dictionary.all())) / (dictionary.size() + 1);
    scan_cost_ = cost::kScannedByte * static_cast<double>(dictionary.bytes_in(prefixed_));
    check_cost_ = cost::kCheckedValue + 4 * cost::kScannedByte * value_bytes;
  }

  Bitmap run() {
    if (column_.suffixes() && !glob_.suffix().empty()) {
      Bitmap rows = column_.suffixes()->rows_ending_with(column_, glob_.suffix());
      if (glob_.as_suffix()) {
        return rows;
      }
      narrow(std::move(rows));
    }
    if (const std::optional<WordIndex>& words = column_.words()) {
      if (auto rows = words->rows_containing_byte(glob_.as_substring().value_or(""))) {
        return std::move(*rows);
      }
      const std::vector<WordIndex::Clue> clues = words->clues(glob_, plain_cost());
      if (!clues.empty() && clues.front().is_proof &&
          clues.front().estimate.cost < proof_budget()) {
        return words->rows_with(clues.front());
      }
      for (const WordIndex::Clue* clue : worthwhile(clues)) {
        narrow(words->rows_with(*clue));
      }
    }
    if (candidates_ != nullptr && cost_of_checking(static_cast<double>(count_)) < scan_cost_) {
      return checked_rows(column_, glob_, candidates_->list(count_));
    }
    return column_.rows_with(column_.dictionary().matching(glob_, prefixed_));
  }

 private:
  double cost_of_checking(double rows) const { return rows * check_cost_; }
  double plain_cost() const {
    return std::min(scan_cost_, cost_of_checking(static_cast<double>(count_)));
  }

  // A scan would also have to find the rows of each value that matches.
  double proof_budget() const { return 4 * plain_cost(); }

  // The clues that would save more checks than they cost, if they were independent. None, if
  // scanning is cheaper even so.
  std::vector<const WordIndex::Clue*> worthwhile(const std::vector<WordIndex::Clue>& clues) const {
    std::vector<const WordIndex::Clue*> chosen;
    auto left = static_cast<double>(count_);
    double spent = 0;
    for (const WordIndex::Clue& clue : clues) {
      const double kept = left * clue.estimate.rows / static_cast<double>(column_.rows());
      if (clue.estimate.cost < cost_of_checking(left - kept)) {
        chosen.push_back(&clue);
        spent += clue.estimate.cost;
        left = kept;
      }
    }
    if (spent + cost_of_checking(left) > scan_cost_) {
      chosen.clear();
    }
    return chosen;
  }

  void narrow(Bitmap rows) {
    if (candidates_ != nullptr) {
      rows.intersect(*candidates_);
    }
    narrowed_ = std::move(rows);
    candidates_ = &*narrowed_;
    count_ = narrowed_->count();
  }

  const ColumnIndex& column_;
  const Glob& glob_;
  CodeRange prefixed_;
  const Bitmap* candidates_;  // Null for all rows.
  size_t count_;              // Of the candidates.
  std::optional<Bitmap> narrowed_;
  double scan_cost_;
  double check_cost_;  // For one row.
};

}  // namespace

Bitmap rows_like(const ColumnIndex& column, const Glob& glob, const Bitmap* wanted) {
  return LikeSearch(column, glob, wanted).run();
}

}  // namespace riffle::local
