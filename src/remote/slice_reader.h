#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/merge.h"
#include "query/plan.h"
#include "redis/call.h"
#include "remote/anchor.h"
#include "remote/shard_reads.h"
#include "remote/slice.h"
#include "store/store.h"

namespace riffle::remote {

// Answers one plan from the slice that holds its matches: read(), then answer(), and both again if
// that gives nothing.
//
// All that an answer rests on comes from one read of each shard: its count, the rank of a
// pivot, and the keys next to it. The merge proves from those which keys are the page, or that
// more are needed.
class SliceReader {
 public:
  SliceReader(const Plan& plan, Slice slice, const store::Store& store);

  // One round trip, besides those that find the anchor.
  const ShardReplies& read(redis::Call& call, const redis::Pipeline& errands = {});

  // Of a result set, in the last read. Empty if the set is missing.
  std::string_view first_member(size_t shard) const;

  // `positions` are those that the sets reflected. Nothing if the read missed the page, and the
  // next one is then wider; or if the log no longer leads back to those positions.
  std::optional<Answer> answer(const store::Positions& positions, redis::Call& call);

  // Whether so many reads have missed that a scan is the better way.
  bool is_exhausted() const;

 private:
  // Consecutive commands that count, or that list members, in each shard's replies.
  struct Commands {
    size_t first = 0;
    size_t size = 0;
    uint64_t skipped = 0;  // 1 if they take in the set's first member.
    uint64_t keys = 0;     // How many each listing asks for.
  };

  Anchor choose_anchor(redis::Call& call);
  void plan_reads();
  uint64_t keys_for(uint64_t reach) const;
  Commands add_whole_set_read(SetRead read, uint64_t keys = 0);
  Commands add_counts(const std::vector<MemberRange>& ranges);
  Commands add_listings(const std::vector<MemberRange>& ranges, uint64_t reach, bool descending);

  uint64_t count_in(const Commands& counts, size_t shard) const;
  uint64_t sum_of(const Commands& counts) const;
  void append_keys(std::vector<std::string_view>& keys, const Commands& listings, size_t shard);
  std::optional<std::vector<std::string_view>> keys_at(RankRange ranks, uint64_t pivot_rank);

  const Plan& plan_;
  const Slice slice_;
  const store::Store& store_;
  unsigned misses_ = 0;
  std::optional<Anchor> anchor_;
  std::vector<SetRead> reads_;
  Commands count_all_;
  Commands count_below_;
  Commands list_below_;
  Commands list_above_;
  ShardReplies replies_;
  std::deque<std::string> reversed_keys_;
};

}  // namespace riffle::remote
