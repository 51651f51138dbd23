#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "local/bitmap.h"
#include "local/ordering.h"
#include "query/plan.h"

namespace riffle::local {

// Converts between the positions of an Ordering and ranks among some of its rows, the matches.
//
// It remembers marks: positions with the number of matches before them. It makes a new one either
// by walking from an old one, or at a cut by counting the matches in the cut's bitmap, whichever is
// cheaper. Cuts are near each other, so no question costs much, wherever the matches lie.
class Walk {
 public:
  // All `count` matches lie at the positions [begin, end).
  Walk(const Ordering& ordering, const Bitmap& matches, size_t count, size_t begin, size_t end);

  // How many matches lie before `position`.
  size_t rank_at(size_t position);

  // Appends the matches at `ranks`, from the first or else from the last.
  void append_rows(RankRange ranks, bool backwards, std::vector<RowNumber>& rows);

 private:
  struct Mark {
    size_t position;
    size_t rank;
  };

  size_t position_at(size_t rank);
  void search_between(Mark low, Mark high, size_t rank, size_t attempt);
  std::optional<size_t> cut_between(Mark low, Mark high, size_t near) const;
  void walk_up(Mark from, size_t limit, size_t rank);
  void walk_down(Mark from, size_t limit, size_t rank);
  Mark count_to_cut(size_t cut);
  Mark remember(Mark mark);

  const Ordering& ordering_;
  const Bitmap& matches_;
  std::vector<Mark> marks_;  // In order.
};

}  // namespace riffle::local
