#include "local/paging.h"

#include <algorithm>
#include <utility>

#include "local/run.h"
#include "query/merge.h"

namespace riffle::local {
namespace {

using Runs = std::vector<std::unique_ptr<Run>>;

Runs make_runs(const Matches& matches, const Plan& plan) {
  Runs runs;
  for (const SegmentMatches& segment : matches.segments) {
    runs.push_back(make_run(segment, plan));
  }
  if (!matches.loose.empty()) {
    runs.push_back(make_run(matches.loose, plan));
  }
  return runs;
}

std::optional<std::string> pivot_key(const Runs& runs, const Window& window) {
  if (window.kind != Window::Kind::around) {
    return window.pivot;
  }
  for (const auto& run : runs) {
    if (std::optional<std::string> key = run->key_of(window.pivot)) {
      return key;
    }
  }
  return std::nullopt;
}

std::vector<RankRange> windows_at_offset(const Runs& runs, RankRange ranks) {
  // Reading this many more keys of each run costs less than another round of probes.
  constexpr uint64_t kSlack = 24;
  std::vector<uint64_t> sizes;
  for (const auto& run : runs) {
    sizes.push_back(run->size());
  }
  const RunProbes probes{
      [&](size_t run, uint64_t rank) {
        return runs[run]->read({rank, rank + 1}).front().key;
      },
      [&](size_t run, std::string_view key) { return runs[run]->count_below(key, false); }};
  return select_windows(sizes, ranks, probes, kSlack);
}

// `before` of the page's matches come before the pivot, and `after` do not.
std::vector<RankRange> windows_at_pivot(const Runs& runs, std::span<const uint64_t> pivot_ranks,
                                        uint64_t before, uint64_t after) {
  std::vector<RankRange> windows;
  for (size_t run = 0; run < runs.size(); ++run) {
    const uint64_t rank = pivot_ranks[run];
    windows.push_back({rank - std::min(rank, before + 1),
                       std::min<uint64_t>(rank + after + 1, runs[run]->size())});
  }
  return windows;
}

Hit to_hit(Run::Entry& entry) {
  return {std::move(entry.key), std::string(entry.json)};
}

std::vector<Hit> merged_hits(const Runs& runs, std::span<const RankRange> windows,
                             RankRange ranks) {
  std::vector<std::vector<Run::Entry>> entries(runs.size());
  std::vector<RunWindow> keys(runs.size());
  for (size_t run = 0; run < runs.size(); ++run) {
    entries[run] = runs[run]->read(windows[run]);
    keys[run].run_size = runs[run]->size();
    keys[run].first_rank = windows[run].begin;
    keys[run].keys.reserve(entries[run].size());
    for (const Run::Entry& entry : entries[run]) {
      keys[run].keys.emplace_back(entry.key);
    }
  }
  const std::vector<MergedKey> merged = merge_windows(keys, ranks).value();
  std::vector<Hit> hits;
  hits.reserve(merged.size());
  for (const MergedKey& key : merged) {
    hits.push_back(to_hit(entries[key.run][key.index]));
  }
  return hits;
}

}  // namespace

Answer read_page(const Matches& matches, const Plan& plan) {
  const Window& window = plan.window;
  const Runs runs = make_runs(matches, plan);
  Answer answer;
  answer.total = matches.total;

  std::vector<uint64_t> pivot_ranks;
  uint64_t pivot_rank = 0;
  if (window.kind != Window::Kind::offset) {
    const std::optional<std::string> pivot = pivot_key(runs, window);
    if (!pivot) {
      return answer;
    }
    for (const auto& run : runs) {
      pivot_ranks.push_back(run->count_below(*pivot, window.kind == Window::Kind::after));
      pivot_rank += pivot_ranks.back();
    }
  }
  if (window.kind == Window::Kind::around) {
    answer.around_rank = pivot_rank;
  }

  const RankRange ranks = window.ranks(answer.total, pivot_rank);
  answer.ranks = ranks;
  if (ranks.size() == 0) {
    return answer;
  }
  if (runs.size() == 1) {
    answer.hits.reserve(ranks.size());
    for (Run::Entry& entry : runs.front()->read(ranks)) {
      answer.hits.push_back(to_hit(entry));
    }
    return answer;
  }
  const std::vector<RankRange> windows =
      window.kind == Window::Kind::offset
          ? windows_at_offset(runs, ranks)
          : windows_at_pivot(runs, pivot_ranks, pivot_rank - ranks.begin, ranks.end - pivot_rank);
  answer.hits = merged_hits(runs, windows, ranks);
  return answer;
}

}  // namespace riffle::local
