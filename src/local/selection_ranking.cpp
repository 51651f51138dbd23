#include <algorithm>
#include <bit>

#include "local/ranking.h"

namespace riffle::local {
namespace {

class SelectionRanking final : public Ranking {
 public:
  SelectionRanking(SortColumns sort, std::span<const RowNumber> rows)
      : sort_(sort), unpacked_(sort), entries_(rows.size()) {
    for (size_t index = 0; index < rows.size(); ++index) {
      entries_[index].row = rows[index];
    }
    size_t free_bits = 64;
    for (const SortColumn key : sort) {
      const size_t bits = std::bit_width(key.absent());
      if (bits > free_bits) {
        break;
      }
      for (Entry& entry : entries_) {
        entry.grades = entry.grades << bits | key.grade_of(entry.row);
      }
      free_bits -= bits;
      unpacked_ = unpacked_.subspan(1);
    }
  }

  void append_rows(RankRange ranks, std::vector<RowNumber>& rows) override {
    settle(ranks);
    for (size_t rank = ranks.begin; rank < ranks.end; ++rank) {
      rows.push_back(entries_[rank].row);
    }
  }

  size_t count_below(std::span<const Bound> key, bool or_equal) override {
    return std::ranges::count_if(entries_, [&](const Entry& entry) {
      for (size_t level = 0; level < sort_.size(); ++level) {
        const Grade grade = sort_[level].grade_of(entry.row);
        if (grade != key[level].grade || !key[level].is_exact) {
          return grade < key[level].grade;
        }
      }
      return or_equal;
    });
  }

 private:
  struct Entry {
    uint64_t grades = 0;  // Of as many leading sort keys as fit.
    RowNumber row = 0;
  };

  bool precedes(const Entry& left, const Entry& right) const {
    if (left.grades != right.grades) {
      return left.grades < right.grades;
    }
    for (const SortColumn& key : unpacked_) {
      if (key.grade_of(left.row) != key.grade_of(right.row)) {
        return key.grade_of(left.row) < key.grade_of(right.row);
      }
    }
    return false;
  }

  // Puts the right entries at `ranks`.
  void settle(RankRange ranks) {
    constexpr size_t kHeapEntries = 64;
    const auto less = [this](const Entry& left, const Entry& right) {
      return precedes(left, right);
    };
    Entry* const first = entries_.data();
    Entry* const last = first + entries_.size();
    if (ranks.end <= kHeapEntries) {
      std::partial_sort(first, first + ranks.end, last, less);
      return;
    }
    std::nth_element(first, first + ranks.end, last, less);
    std::nth_element(first, first + ranks.begin, first + ranks.end, less);
    std::sort(first + ranks.begin, first + ranks.end, less);
  }

  SortColumns sort_;
  SortColumns unpacked_;
  std::vector<Entry> entries_;
};

}  // namespace

std::unique_ptr<Ranking> rank_by_selection(SortColumns sort, std::span<const RowNumber> rows) {
  return std::make_unique<SelectionRanking>(sort, rows);
}

}  // namespace riffle::local
