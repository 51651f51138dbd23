#pragma once

// Pages over several sorted runs of order keys, such as shards or segments, without reading the
// runs whole. No key may be in two runs. RankSelector says which window of each run to read, and
// merge_windows turns those windows into the page.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "query/plan.h"

namespace riffle {

// Consecutive keys of one run.
struct RunWindow {
  uint64_t run_size = 0;
  uint64_t first_rank = 0;  // Of keys[0], in the run.
  std::vector<std::string_view> keys;
};

struct MergedKey {
  size_t run = 0;
  size_t index = 0;  // Into that run's window.
  std::string_view key;
};

// The keys at `ranks` in the union of the runs, or nothing if the windows do not prove which those
// are. Any windows are safe to try. A window is wide enough if it starts with its run or below the
// first key wanted, and ends with its run or no lower than the last key wanted.
std::optional<std::vector<MergedKey>> merge_windows(std::span<const RunWindow> windows,
                                                    RankRange ranks);

// Finds each run's cut: how many of its keys lie below a given rank of the union.
//
// It keeps bounds on each cut, and narrows them in rounds of two batches of probes: the key at each
// run's guess, then the rank in each run of the median of those keys. The median is below the rank
// sought or it is not, so its ranks are new lower or upper bounds for all runs at once. Runs that
// interleave evenly take O(log log n) rounds, and any runs O(runs * log n).
//
// If the runs change between probes, the bounds may be wrong, but the rounds still end.
class RankSelector {
 public:
  // A rank past the end is the end.
  RankSelector(std::vector<uint64_t> run_sizes, uint64_t rank);

  // How far any cut can be from its guess. Rounds are only possible while this is not 0.
  uint64_t uncertainty() const;

  // Whether the run's cut is still unknown. Its guess is then the rank of one of its keys.
  bool is_open(size_t run) const { return lows_[run] < highs_[run]; }
  uint64_t guess(size_t run) const;

  // Given the key at each open run's guess, the run whose key to rank next.
  size_t choose_pivot(std::span<const std::string_view> keys) const;

  // Given how many keys of each open run lie below that key.
  void narrow(size_t pivot_run, std::span<const uint64_t> ranks);

  // The ranks in `run` that are wide enough for merge_windows to give `count` keys from the rank.
  RankRange window(size_t run, uint64_t count) const;

 private:
  void tighten();

  std::vector<uint64_t> sizes_;
  std::vector<uint64_t> lows_;
  std::vector<uint64_t> highs_;  // Inclusive.
  uint64_t rank_;
  uint64_t above_lows_ = 0;   // The rank, less the sum of the lows.
  uint64_t below_highs_ = 0;  // The sum of the highs, less the rank.
};

// Runs that are cheap to probe one key at a time.
struct RunProbes {
  std::function<std::string(size_t run, uint64_t rank)> key_at;
  std::function<uint64_t(size_t run, std::string_view key)> count_below;
};

// For each run, a window that is wide enough for merge_windows to give `ranks`, and at most
// `slack` + 1 keys longer than `ranks`.
std::vector<RankRange> select_windows(std::span<const uint64_t> run_sizes, RankRange ranks,
                                      const RunProbes& probes, uint64_t slack = 0);

}  // namespace riffle
