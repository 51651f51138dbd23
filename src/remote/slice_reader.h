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
// All that an answer rests on comes from one read of each shard: the counts on both sides of a
// pivot, and the keys next to it. The merge proves from those which keys are the page, or that
// more are needed.
class SliceReader {
 public:
  SliceReader(const Plan& plan, Slice slice, const store::Store& store);

  // One round trip, besides those that find the anchor.
  const ShardReplies& read(redis::Call& call, const redis::Pipeline& errands = {});

  // As of the last read: the number of matches, and a result set's first member or else "".
  uint64_t total() const;
  std::string_view first_member(size_t shard) const;

  // `positions` are those that the sets reflected. Nothing if the read missed the page, and the
  // next one is then wider; or if the log no longer leads back to those positions.
  std::optional<Answer> answer(const store::Positions& positions, redis::Call& call);

  // Whether so many reads have missed that a scan is the better way.
  bool is_exhausted() const;

 private:
  // Where the replies about one half lie among a shard's.
  struct Half {
    size_t first_count = 0;
    size_t first_members = 0;
    size_t ranges = 0;
    uint64_t keys = 0;     // How many were asked for.
    uint64_t skipped = 0;  // 1 if the replies take in the set's first member.
  };

  Anchor choose_anchor(redis::Call& call);
  std::vector<SetRead> plan_reads();
  uint64_t keys_for(uint64_t reach) const;
  Half add_reads(std::vector<SetRead>& reads, const std::vector<MemberRange>& ranges,
                 uint64_t reach, bool descending) const;
  uint64_t count_in(const Half& half, size_t shard) const;
  void append_keys(std::vector<std::string_view>& keys, const Half& half, size_t shard);
  std::optional<std::vector<std::string_view>> keys_at(RankRange ranks, uint64_t pivot_rank);

  const Plan& plan_;
  const Slice slice_;
  const store::Store& store_;
  unsigned misses_ = 0;
  std::optional<Anchor> anchor_;
  Half below_;
  Half above_;
  ShardReplies replies_;
  std::deque<std::string> reversed_keys_;
};

}  // namespace riffle::remote
