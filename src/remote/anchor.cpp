// A hash deals records to shards, so each shard is a random sample of the matches. If the rank
// sought is known to within n, the median of the shards' guesses is off by about the square root of
// n. One round of rank selection and one more guess so bring a million down to a few dozen.

#include "remote/anchor.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "query/merge.h"
#include "remote/shard_reads.h"

namespace riffle::remote {
namespace {

// Reading this many more keys costs about as much as the two round trips that would save them.
constexpr uint64_t kCheapReach = 512;

// Four times the median's standard error, which is 1.25 square roots.
uint64_t likely_error(uint64_t uncertainty, size_t shards) {
  return static_cast<uint64_t>(5 * std::sqrt(static_cast<double>(uncertainty))) + shards;
}

// Plain commands, each of which may see another state of its set, or none.
class SliceProbes {
 public:
  SliceProbes(const Slice& slice, const store::Store& store, redis::Call& call)
      : slice_(slice), store_(store), call_(call), extents_(store.shards()) {}

  // Call this first.
  std::vector<uint64_t> sizes() {
    if (slice_.fills_set) {
      find_extents_of_sets();
    } else {
      find_extents_of_ranges();
    }
    std::vector<uint64_t> sizes(store_.shards());
    for (size_t shard = 0; shard < store_.shards(); ++shard) {
      for (const RankRange extent : extents_[shard]) {
        sizes[shard] += extent.size();
      }
    }
    return sizes;
  }

  std::vector<uint64_t> ranks_of(std::string_view key) {
    const std::vector<MemberRange> below = slice_.split(key, Slice::Side::above).below;
    const redis::Replies replies = count_members(below);
    std::vector<uint64_t> ranks(store_.shards());
    for (size_t index = 0; index < replies.size(); ++index) {
      ranks[index / below.size()] += number_in(replies[index]);
    }
    return ranks;
  }

  // The selector's next pivot, and the shard that it comes from.
  std::pair<std::string, size_t> median_guess(const RankSelector& selector) {
    redis::Pipeline pipeline;
    for (size_t shard = 0; shard < store_.shards(); ++shard) {
      const uint64_t rank = rank_in_set(shard, selector.guess(shard));
      pipeline.command("ZRANGE", slice_.keys[shard]).arg(rank).arg(rank);
    }
    const redis::Replies replies = store_.redis().read(pipeline, call_);
    std::deque<std::string> storage;
    std::vector<std::string_view> keys(store_.shards());
    for (size_t shard = 0; shard < store_.shards(); ++shard) {
      for (const redis::Reply& member : cache_checked(replies[shard]).array()) {
        if (member.string().starts_with(slice_.prefix)) {
          keys[shard] = slice_.order_key(member.string(), storage);
        }
      }
    }
    const size_t shard = selector.choose_pivot(keys);
    return {std::string(keys[shard]), shard};
  }

 private:
  static uint64_t number_in(const redis::Reply& reply) {
    return static_cast<uint64_t>(cache_checked(reply).integer());
  }

  // This takes no search.
  void find_extents_of_sets() {
    redis::Pipeline pipeline;
    for (const std::string& key : slice_.keys) {
      pipeline.command("ZCARD", key);
    }
    const redis::Replies replies = store_.redis().read(pipeline, call_);
    for (size_t shard = 0; shard < store_.shards(); ++shard) {
      extents_[shard].push_back({1, std::max<uint64_t>(number_in(replies[shard]), 1)});
    }
  }

  void find_extents_of_ranges() {
    std::vector<MemberRange> ranges;
    for (const MemberRange& range : slice_.ranges) {
      ranges.push_back({"", range.low});
      ranges.push_back(range);
    }
    const redis::Replies replies = count_members(ranges);
    const redis::Reply* reply = replies.begin();
    for (size_t shard = 0; shard < store_.shards(); ++shard) {
      for (size_t range = 0; range < slice_.ranges.size(); ++range) {
        const uint64_t first = number_in(*reply++);
        const uint64_t size = number_in(*reply++);
        extents_[shard].push_back({first, first + size});
      }
    }
  }

  // By shard, then by range.
  redis::Replies count_members(const std::vector<MemberRange>& ranges) {
    redis::Pipeline pipeline;
    for (const std::string& key : slice_.keys) {
      for (const MemberRange& range : ranges) {
        pipeline.command("ZLEXCOUNT", key).arg(range.min()).arg(range.max());
      }
    }
    return store_.redis().read(pipeline, call_);
  }

  uint64_t rank_in_set(size_t shard, uint64_t rank) const {
    for (const RankRange extent : extents_[shard]) {
      if (rank < extent.size()) {
        return slice_.backwards ? extent.end - 1 - rank : extent.begin + rank;
      }
      rank -= extent.size();
    }
    return 0;
  }

  const Slice& slice_;
  const store::Store& store_;
  redis::Call& call_;
  std::vector<std::vector<RankRange>> extents_;  // Each range's ranks in each shard's set.
};

}  // namespace

Anchor anchor_at_offset(uint64_t offset, uint64_t limit, const Slice& slice,
                        const store::Store& store, redis::Call& call) {
  if (limit == 0) {
    return {};
  }
  if (offset <= kCheapReach) {
    return {.pivot = "", .reach_above = offset + limit};
  }
  SliceProbes probes(slice, store, call);
  const std::vector<uint64_t> sizes = probes.sizes();
  const uint64_t total = std::accumulate(sizes.begin(), sizes.end(), uint64_t{0});
  if (offset + kCheapReach >= total) {
    return {.pivot = std::string(kAboveAllKeys),
            .reach_below = total - std::min(offset, total) + 1};
  }

  RankSelector selector(sizes, offset);
  auto [pivot, shard] = probes.median_guess(selector);
  if (likely_error(selector.uncertainty(), store.shards()) > kCheapReach / 2) {
    selector.narrow(shard, probes.ranks_of(pivot));
    if (selector.uncertainty() > 0) {
      pivot = probes.median_guess(selector).first;
    }
  }
  const uint64_t error = likely_error(selector.uncertainty(), store.shards());
  return {.pivot = std::move(pivot), .reach_below = error, .reach_above = error + limit};
}

}  // namespace riffle::remote
