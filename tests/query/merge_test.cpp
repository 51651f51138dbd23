#include "query/merge.h"

#include <algorithm>
#include <random>

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace riffle {
namespace {

// The keys for 0 to total - 1, dealt out to runs. So a key's rank in the union is its number.
class DealtRuns {
 public:
  DealtRuns(size_t runs, uint64_t total, const std::function<size_t(uint64_t)>& run_of)
      : runs_(runs) {
    for (uint64_t rank = 0; rank < total; ++rank) {
      runs_[run_of(rank)].push_back(key(rank));
    }
  }

  static std::string key(uint64_t rank) { return fmt::format("{:08}", rank); }

  std::vector<uint64_t> sizes() const {
    std::vector<uint64_t> sizes;
    for (const std::vector<std::string>& run : runs_) {
      sizes.push_back(run.size());
    }
    return sizes;
  }

  RunProbes probes(size_t& keys_probed) const {
    return {[this, &keys_probed](size_t run, uint64_t rank) {
              ++keys_probed;
              return runs_[run].at(rank);
            },
            [this](size_t run, std::string_view key) -> uint64_t {
              return std::lower_bound(runs_[run].begin(), runs_[run].end(), key) -
                     runs_[run].begin();
            }};
  }

  // Checks the merge of those windows if it gives one, and returns whether it did.
  bool merges(const std::vector<RankRange>& ranges, RankRange ranks) const {
    std::vector<RunWindow> windows;
    for (size_t run = 0; run < runs_.size(); ++run) {
      const auto keys = std::span(runs_[run]).subspan(ranges[run].begin, ranges[run].size());
      windows.push_back({runs_[run].size(), ranges[run].begin, {keys.begin(), keys.end()}});
    }
    const std::optional<std::vector<MergedKey>> merged = merge_windows(windows, ranks);
    if (!merged) {
      return false;
    }
    EXPECT_EQ(merged->size(), ranks.size());
    uint64_t rank = ranks.begin;
    for (const MergedKey& hit : *merged) {
      EXPECT_EQ(hit.key, key(rank++));
      EXPECT_EQ(hit.key, windows[hit.run].keys[hit.index]);
    }
    return true;
  }

 private:
  std::vector<std::vector<std::string>> runs_;
};

RankRange random_ranks(std::mt19937_64& random, uint64_t size) {
  const uint64_t one = random() % (size + 1);
  const uint64_t other = random() % (size + 1);
  return {std::min(one, other), std::max(one, other)};
}

// The most rounds that any of several deep pages takes.
size_t most_rounds(const DealtRuns& runs, uint64_t total) {
  const std::vector<uint64_t> sizes = runs.sizes();
  size_t most = 0;
  for (uint64_t rank = 1; rank + 20 < total; rank += total / 37) {
    size_t keys_probed = 0;
    const RankRange ranks{rank, rank + 20};
    EXPECT_TRUE(runs.merges(select_windows(sizes, ranks, runs.probes(keys_probed), 32), ranks));
    most = std::max(most, (keys_probed + sizes.size() - 1) / sizes.size());
  }
  return most;
}

TEST(Merge, AnyWindowsGiveTheRightKeysOrNothing) {
  std::mt19937_64 random(1);
  size_t proved = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const size_t count = 1 + random() % 3;
    const uint64_t total = random() % 12;
    const DealtRuns runs(count, total, [&](uint64_t) { return random() % count; });
    std::vector<RankRange> windows;
    for (const uint64_t size : runs.sizes()) {
      windows.push_back(random_ranks(random, size));
    }
    const RankRange ranks = random_ranks(random, total);
    proved += runs.merges(windows, ranks) && ranks.size() > 0 ? 1 : 0;
  }
  EXPECT_GT(proved, 50U);
}

TEST(Merge, SelectedWindowsHoldThePageAndLittleElse) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 1000; ++trial) {
    const size_t count = 1 + random() % 6;
    const uint64_t total = random() % 100;
    const uint64_t slack = random() % 4;
    const DealtRuns runs(count, total, [&](uint64_t) { return random() % (1 + random() % count); });
    const RankRange ranks = random_ranks(random, total);
    size_t keys_probed = 0;
    const auto windows = select_windows(runs.sizes(), ranks, runs.probes(keys_probed), slack);
    ASSERT_TRUE(runs.merges(windows, ranks));
    for (const RankRange window : windows) {
      EXPECT_LE(window.size(), ranks.size() + slack + 1);
    }
  }
}

TEST(Merge, SelectsADeepRankInFewRoundsHoweverTheRunsLie) {
  constexpr uint64_t kTotal = 100'000;
  std::mt19937_64 random(3);
  const auto evenly = [&](uint64_t) { return random() % 16; };
  const auto end_to_end = [](uint64_t rank) { return rank * 16 / kTotal; };
  std::discrete_distribution<size_t> lopsided({100'000, 10'000, 1000, 100, 10});
  EXPECT_LE(most_rounds(DealtRuns(16, kTotal, evenly), kTotal), 3U);
  EXPECT_LE(most_rounds(DealtRuns(16, kTotal, end_to_end), kTotal), 8U);
  EXPECT_LE(most_rounds(DealtRuns(5, kTotal, [&](uint64_t) { return lopsided(random); }), kTotal),
            8U);
}

TEST(Merge, SelectionEndsWithinTheRunsWhateverTheProbesSay) {
  std::mt19937_64 random(4);
  const RunProbes noise{[&](size_t, uint64_t) { return std::to_string(random()); },
                        [&](size_t, std::string_view) { return random() % 200; }};
  const std::vector<uint64_t> sizes{100, 0, 50, 7};
  for (uint64_t rank = 0; rank < 150; ++rank) {
    const std::vector<RankRange> windows = select_windows(sizes, {rank, rank + 5}, noise);
    for (size_t run = 0; run < sizes.size(); ++run) {
      EXPECT_LE(windows[run].begin, windows[run].end);
      EXPECT_LE(windows[run].end, sizes[run]);
    }
  }
}

}  // namespace
}  // namespace riffle
