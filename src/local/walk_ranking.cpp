#include <algorithm>
#include <map>
#include <optional>

#include "local/costs.h"
#include "local/ranking.h"
#include "local/walk.h"

namespace riffle::local {
namespace {

RankRange overlap(RankRange left, RankRange right) {
  const uint64_t begin = std::max(left.begin, right.begin);
  return {begin, std::max(begin, std::min(left.end, right.end))};
}

// Walks the first sort column's Ordering. Where later keys order ties differently, only the two
// ties at the ends of a page reach beyond it, and each of those gets a Ranking of its own.
class WalkRanking final : public Ranking {
 public:
  WalkRanking(SortColumns sort, const RowSet& matches, CodeRange codes, size_t page)
      : sort_(sort),
        key_(sort.front()),
        ordering_(key_.index->ordering()),
        matches_(matches.bitmap()),
        count_(matches.size()),
        page_(page),
        walk_(ordering_, matches_, count_, ordering_.start(codes.begin),
              ordering_.start(codes.end)) {}

  void append_rows(RankRange ranks, std::vector<RowNumber>& rows) override {
    if (key_.is_id || (sort_[1].is_id && sort_[1].descending == key_.descending)) {
      append_walked(ranks, rows);
      return;
    }
    std::vector<RowNumber> walked;
    append_walked(ranks, walked);
    if (walked.empty()) {
      return;
    }
    const Grade first = key_.grade_of(walked.front());
    const Grade last = key_.grade_of(walked.back());
    append_tied(first, ranks, rows);
    if (last != first) {
      std::erase_if(walked, [&](RowNumber row) {
        return key_.grade_of(row) == first || key_.grade_of(row) == last;
      });
      rank_by_selection(sort_, walked)->append_rows({0, walked.size()}, rows);
      append_tied(last, ranks, rows);
    }
  }

  size_t count_below(std::span<const Bound> key, bool or_equal) override {
    const Bound bound = key.front();
    if (key_.is_id) {
      return count_before(bound.grade + (bound.is_exact && or_equal ? 1 : 0));
    }
    const size_t tied = bound.is_exact ? tie(bound.grade).count_below(key.subspan(1), or_equal) : 0;
    return count_before(bound.grade) + tied;
  }

 private:
  struct Tie {
    std::optional<RowSet> matches;
    std::unique_ptr<Ranking> ranking;
  };

  size_t count_present() { return walk_.rank_at(ordering_.start(key_.absent())); }

  size_t count_before(Grade grade) {
    if (grade > key_.absent()) {
      return count_;
    }
    return key_.descending ? count_present() - walk_.rank_at(ordering_.start(key_.absent() - grade))
                           : walk_.rank_at(ordering_.start(grade));
  }

  // Descending order is the present rows backwards, and then the absent ones backwards.
  void append_walked(RankRange ranks, std::vector<RowNumber>& rows) {
    if (!key_.descending) {
      walk_.append_rows(ranks, false, rows);
      return;
    }
    const size_t present = count_present();
    for (const RankRange part : {RankRange{0, present}, RankRange{present, count_}}) {
      const RankRange wanted = overlap(ranks, part);
      const uint64_t mirror = part.begin + part.end;
      if (wanted.size() > 0) {
        walk_.append_rows({mirror - wanted.end, mirror - wanted.begin}, true, rows);
      }
    }
  }

  void append_tied(Grade grade, RankRange ranks, std::vector<RowNumber>& rows) {
    const RankRange tied{count_before(grade), count_before(grade + 1)};
    const RankRange wanted = overlap(ranks, tied);
    tie(grade).append_rows({wanted.begin - tied.begin, wanted.end - tied.begin}, rows);
  }

  // The matches of one grade, by the later sort keys.
  Ranking& tie(Grade grade) {
    Tie& tie = ties_[grade];
    if (tie.ranking) {
      return *tie.ranking;
    }
    const SortColumns later = sort_.subspan(1);
    const CodeRange code{key_.mirrored(grade), key_.mirrored(grade) + 1};
    const size_t begin = ordering_.start(code.begin);
    const size_t end = ordering_.start(code.end);
    if (end - begin <= ordering_.positions_per_pass()) {
      std::vector<RowNumber> rows;
      for (size_t position = begin; position < end; ++position) {
        if (matches_.contains(ordering_.row_at(position))) {
          rows.push_back(ordering_.row_at(position));
        }
      }
      tie.ranking = rank_by_selection(later, rows);
    } else {
      Bitmap rows = ordering_.rows_with({&code, 1});
      rows.intersect(matches_);
      tie.ranking = rank_matches(later, tie.matches.emplace(std::move(rows)),
                                 {0, later.front().absent() + 1}, page_);
    }
    return *tie.ranking;
  }

  SortColumns sort_;
  SortColumn key_;
  const Ordering& ordering_;
  const Bitmap& matches_;
  size_t count_;
  size_t page_;
  Walk walk_;
  std::map<Grade, Tie> ties_;
};

}  // namespace

std::unique_ptr<Ranking> rank_matches(SortColumns sort, const RowSet& matches, CodeRange codes,
                                      size_t page) {
  const size_t count = matches.size();
  const Ordering& ordering = sort.front().index->ordering();
  const size_t positions = ordering.start(codes.end) - ordering.start(codes.begin);
  const size_t walked = std::min(page, count) * positions / std::max<size_t>(count, 1);
  if (cost::kSortedRow * static_cast<double>(count) <=
      cost::kListedRow * static_cast<double>(walked)) {
    return rank_by_selection(sort, matches.list());
  }
  return std::make_unique<WalkRanking>(sort, matches, codes, page);
}

}  // namespace riffle::local
