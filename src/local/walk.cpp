#include "local/walk.h"

#include <algorithm>

namespace riffle::local {
namespace {

// Positions are counted this many at a time, without a branch for each.
constexpr size_t kStride = 64;

// So many searches trust that matches are evenly spread. Later ones bisect.
constexpr size_t kHopefulAttempts = 3;

}  // namespace

Walk::Walk(const Ordering& ordering, const Bitmap& matches, size_t count, size_t begin, size_t end)
    : ordering_(ordering), matches_(matches), marks_{{begin, 0}, {end, count}} {}

size_t Walk::rank_at(size_t position) {
  position = std::clamp(position, marks_.front().position, marks_.back().position);
  const auto next = std::ranges::lower_bound(marks_, position, {}, &Mark::position);
  if (next->position == position) {
    return next->rank;
  }
  const Mark low = *(next - 1);
  const Mark high = *next;
  if (high.rank - low.rank == high.position - low.position) {
    return low.rank + (position - low.position);
  }
  Mark from = position - low.position < high.position - position ? low : high;
  const std::optional<size_t> cut = cut_between(low, high, position);
  if (cut && distance_between(ordering_.cuts()[*cut], position) + ordering_.positions_per_pass() <
                 distance_between(from.position, position)) {
    from = count_to_cut(*cut);
  }
  const size_t rank = from.position < position
                          ? from.rank + ordering_.count_between(from.position, position, matches_)
                          : from.rank - ordering_.count_between(position, from.position, matches_);
  return remember({position, rank}).rank;
}

void Walk::append_rows(RankRange ranks, bool backwards, std::vector<RowNumber>& rows) {
  const size_t longest_gap = ordering_.positions_per_pass() + kStride;
  const size_t step = backwards ? ~size_t{0} : 1;
  size_t rank = backwards ? ranks.end - 1 : ranks.begin;
  for (size_t left = ranks.size(); left > 0;) {
    size_t position = position_at(rank);
    for (size_t gap = 0; left > 0 && gap < longest_gap; position += step) {
      const RowNumber row = ordering_.row_at(position);
      ++gap;
      if (matches_.contains(row)) {
        rows.push_back(row);
        rank += step;
        --left;
        gap = 0;
      }
    }
  }
}

size_t Walk::position_at(size_t rank) {
  for (size_t attempt = 0;; ++attempt) {
    const auto next = std::ranges::upper_bound(marks_, rank, {}, &Mark::rank);
    const Mark low = *(next - 1);
    const Mark high = *next;
    if (high.rank - low.rank == high.position - low.position) {
      return low.position + (rank - low.rank);
    }
    if (high.position - low.position > kStride) {
      search_between(low, high, rank, attempt);
      continue;
    }
    for (Mark mark = low;; ++mark.position) {
      if (matches_.contains(ordering_.row_at(mark.position)) && mark.rank++ == rank) {
        return mark.position;
      }
    }
  }
}

// Adds a mark between the two.
void Walk::search_between(Mark low, Mark high, size_t rank, size_t attempt) {
  const size_t length = high.position - low.position;
  const size_t guess =
      low.position + (2 * (rank - low.rank) + 1) * length / 2 / (high.rank - low.rank);
  const size_t walk = std::min(guess - low.position, high.position - guess);
  const bool is_hopeful = attempt < kHopefulAttempts;
  const std::optional<size_t> cut =
      cut_between(low, high, is_hopeful ? guess : low.position + length / 2);
  const size_t pass = ordering_.positions_per_pass();
  if (cut && (!is_hopeful || distance_between(ordering_.cuts()[*cut], guess) + pass < walk)) {
    count_to_cut(*cut);
    return;
  }
  const size_t reach = std::min(cut ? 2 * walk + pass + kStride : length, length - 1);
  if (guess - low.position == walk) {
    walk_up(low, low.position + reach, rank);
  } else {
    walk_down(high, high.position - reach, rank);
  }
}

std::optional<size_t> Walk::cut_between(Mark low, Mark high, size_t near) const {
  const std::span<const uint32_t> cuts = ordering_.cuts();
  const auto first = std::ranges::upper_bound(cuts, low.position) - cuts.begin();
  const auto end = std::ranges::lower_bound(cuts, high.position) - cuts.begin();
  if (first >= end) {
    return std::nullopt;
  }
  return std::clamp<size_t>(ordering_.nearest_cut(near), first, end - 1);
}

// These two mark both ends of the stride that holds `rank`, or else `limit`.
void Walk::walk_up(Mark from, size_t limit, size_t rank) {
  Mark to = from;
  while (to.position < limit && to.rank <= rank) {
    from = to;
    to.position = std::min(from.position + kStride, limit);
    to.rank += ordering_.count_between(from.position, to.position, matches_);
  }
  remember(from);
  remember(to);
}

void Walk::walk_down(Mark from, size_t limit, size_t rank) {
  Mark to = from;
  while (to.position > limit && to.rank > rank) {
    from = to;
    to.position -= std::min(kStride, from.position - limit);
    to.rank -= ordering_.count_between(to.position, from.position, matches_);
  }
  remember(from);
  remember(to);
}

Walk::Mark Walk::count_to_cut(size_t cut) {
  return remember({ordering_.cuts()[cut], ordering_.count_before_cut(cut, matches_)});
}

Walk::Mark Walk::remember(Mark mark) {
  const auto next = std::ranges::lower_bound(marks_, mark.position, {}, &Mark::position);
  if (next->position != mark.position) {
    marks_.insert(next, mark);
  }
  return mark;
}

}  // namespace riffle::local
