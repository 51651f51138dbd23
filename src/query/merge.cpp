#include "query/merge.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace riffle {
namespace {

// From this key on, no run has an unseen key before its window.
std::string_view lowest_provable_key(std::span<const RunWindow> windows) {
  std::string_view lowest;
  for (const RunWindow& window : windows) {
    if (window.first_rank > 0) {
      lowest = std::max(lowest, window.keys.front());
    }
  }
  return lowest;
}

bool reaches_end_of_run(const RunWindow& window) {
  return window.first_rank + window.keys.size() >= window.run_size;
}

uint64_t sum_of(std::span<const uint64_t> numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), uint64_t{0});
}

}  // namespace

std::optional<std::vector<MergedKey>> merge_windows(std::span<const RunWindow> windows,
                                                    RankRange ranks) {
  std::vector<MergedKey> merged;
  if (ranks.size() == 0) {
    return merged;
  }
  const auto shows_nothing = [](const RunWindow& window) {
    return window.keys.empty() && (window.run_size > 0 || window.first_rank > 0);
  };
  if (std::ranges::any_of(windows, shows_nothing)) {
    return std::nullopt;
  }

  const std::string_view lowest = lowest_provable_key(windows);
  std::vector<MergedKey> fronts;
  fronts.reserve(windows.size());
  uint64_t rank = 0;
  for (size_t run = 0; run < windows.size(); ++run) {
    const std::vector<std::string_view>& keys = windows[run].keys;
    const auto index = static_cast<size_t>(std::ranges::lower_bound(keys, lowest) - keys.begin());
    rank += windows[run].first_rank + index;
    if (index < keys.size()) {
      fronts.push_back({run, index, keys[index]});
    } else if (!reaches_end_of_run(windows[run])) {
      return std::nullopt;
    }
  }
  if (rank > ranks.begin) {
    return std::nullopt;
  }

  merged.reserve(ranks.size());
  std::ranges::make_heap(fronts, std::greater(), &MergedKey::key);
  while (!fronts.empty()) {
    std::ranges::pop_heap(fronts, std::greater(), &MergedKey::key);
    MergedKey& next = fronts.back();
    if (rank >= ranks.begin) {
      merged.push_back(next);
    }
    if (++rank == ranks.end) {
      return merged;
    }
    const RunWindow& window = windows[next.run];
    if (++next.index < window.keys.size()) {
      next.key = window.keys[next.index];
      std::ranges::push_heap(fronts, std::greater(), &MergedKey::key);
    } else if (reaches_end_of_run(window)) {
      fronts.pop_back();
    } else {
      break;
    }
  }
  return std::nullopt;
}

RankSelector::RankSelector(std::vector<uint64_t> run_sizes, uint64_t rank)
    : sizes_(std::move(run_sizes)),
      lows_(sizes_.size()),
      highs_(sizes_),
      rank_(std::min(rank, sum_of(sizes_))) {
  tighten();
}

uint64_t RankSelector::uncertainty() const {
  return std::min(above_lows_, below_highs_);
}

// Shares the keys that are still to be placed among the runs, by the width of their bounds.
uint64_t RankSelector::guess(size_t run) const {
  if (!is_open(run)) {
    return lows_[run];
  }
  const double share =
      static_cast<double>(above_lows_) / static_cast<double>(above_lows_ + below_highs_);
  const auto step = static_cast<uint64_t>(share * static_cast<double>(highs_[run] - lows_[run]));
  return std::min(lows_[run] + step, highs_[run] - 1);
}

size_t RankSelector::choose_pivot(std::span<const std::string_view> keys) const {
  std::vector<size_t> open;
  for (size_t run = 0; run < sizes_.size(); ++run) {
    if (is_open(run)) {
      open.push_back(run);
    }
  }
  std::ranges::sort(open, {}, [&](size_t run) { return keys[run]; });
  uint64_t width = 0;
  for (const size_t run : open) {
    width += highs_[run] - lows_[run];
    if (2 * width >= above_lows_ + below_highs_) {
      return run;
    }
  }
  return open.back();
}

void RankSelector::narrow(size_t pivot_run, std::span<const uint64_t> ranks) {
  std::vector<uint64_t> bounds(sizes_.size());
  for (size_t run = 0; run < sizes_.size(); ++run) {
    bounds[run] = std::clamp(ranks[run], lows_[run], highs_[run]);
  }
  bounds[pivot_run] = guess(pivot_run);
  if (sum_of(bounds) < rank_) {
    ++bounds[pivot_run];
    lows_ = std::move(bounds);
  } else {
    highs_ = std::move(bounds);
  }
  tighten();
}

RankRange RankSelector::window(size_t run, uint64_t count) const {
  return {std::max<uint64_t>(lows_[run], 1) - 1, std::min(highs_[run] + count, sizes_[run])};
}

// The cuts add up to the rank, so no cut is further from its bound than their sum is.
void RankSelector::tighten() {
  const uint64_t above_lows = rank_ - sum_of(lows_);
  const uint64_t below_highs = sum_of(highs_) - rank_;
  for (size_t run = 0; run < sizes_.size(); ++run) {
    const uint64_t width = highs_[run] - lows_[run];
    const uint64_t high = lows_[run] + std::min(width, above_lows);
    lows_[run] = highs_[run] - std::min(width, below_highs);
    highs_[run] = high;
  }
  above_lows_ = rank_ - sum_of(lows_);
  below_highs_ = sum_of(highs_) - rank_;
}

std::vector<RankRange> select_windows(std::span<const uint64_t> run_sizes, RankRange ranks,
                                      const RunProbes& probes, uint64_t slack) {
  const size_t runs = run_sizes.size();
  RankSelector selector({run_sizes.begin(), run_sizes.end()}, ranks.begin);
  std::vector<std::string> keys(runs);
  std::vector<uint64_t> pivot_ranks(runs);
  while (selector.uncertainty() > slack) {
    for (size_t run = 0; run < runs; ++run) {
      if (selector.is_open(run)) {
        keys[run] = probes.key_at(run, selector.guess(run));
      }
    }
    const size_t pivot =
        selector.choose_pivot(std::vector<std::string_view>(keys.begin(), keys.end()));
    for (size_t run = 0; run < runs; ++run) {
      if (run != pivot && selector.is_open(run)) {
        pivot_ranks[run] = probes.count_below(run, keys[pivot]);
      }
    }
    selector.narrow(pivot, pivot_ranks);
  }
  std::vector<RankRange> windows(runs);
  for (size_t run = 0; run < runs; ++run) {
    windows[run] = selector.window(run, ranks.size());
  }
  return windows;
}

}  // namespace riffle
