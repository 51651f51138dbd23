#include "remote/slice_reader.h"

#include <algorithm>
#include <cmath>

#include "remote/snapshot.h"
#include "store/record_matcher.h"

namespace riffle::remote {
namespace {

constexpr unsigned kMaxMisses = 4;

// The most of `reach` consecutive matches that one shard is likely to hold: five standard
// deviations above its share. About one page in 10,000 needs more.
uint64_t likely_share(uint64_t reach, size_t shards) {
  const double share = static_cast<double>(reach) / static_cast<double>(shards);
  return std::min(reach, static_cast<uint64_t>(share + 5 * std::sqrt(share) + 2));
}

// An anchor without a pivot if that record is no match.
Anchor anchor_at_record(const Plan& plan, const store::Store& store, redis::Call& call) {
  const std::optional<std::string> stored = store.fetch({&plan.window.pivot, 1}, call).front();
  if (!stored) {
    return {};
  }
  std::optional<std::string> key =
      store::RecordMatcher(plan, store.schema()).key_of(store::StoredRecord::decode(*stored));
  if (!key) {
    return {};
  }
  const uint64_t reach = plan.window.limit + 1;
  return {.pivot = std::move(*key), .reach_below = reach, .reach_above = reach};
}

}  // namespace

SliceReader::SliceReader(const Plan& plan, Slice slice, const store::Store& store)
    : plan_(plan), slice_(std::move(slice)), store_(store) {}

const ShardReplies& SliceReader::read(redis::Call& call, const redis::Pipeline& errands) {
  if (!anchor_) {
    anchor_ = choose_anchor(call);
  }
  plan_reads();
  replies_ = read_shards(
      store_, slice_, [&](size_t) { return std::span(reads_); }, call, errands);
  return replies_;
}

std::string_view SliceReader::first_member(size_t shard) const {
  const std::span<const redis::Reply> members = replies_.by_shard[shard].front().array();
  return members.empty() ? std::string_view() : members.front().string();
}

std::optional<Answer> SliceReader::answer(const store::Positions& positions, redis::Call& call) {
  Answer answer;
  answer.total = sum_of(count_all_);
  const bool is_around = plan_.window.kind == Window::Kind::around;
  if (is_around && anchor_->pivot.empty()) {
    return answer;
  }
  const uint64_t pivot_rank = sum_of(count_below_);
  answer.ranks = plan_.window.ranks(answer.total, pivot_rank);
  const auto keys = keys_at(answer.ranks, pivot_rank);

  // The record was fetched before the sets were read, and may have moved since.
  bool has_pivot = true;
  if (is_around) {
    const auto next = keys_at({pivot_rank, pivot_rank + 1}, pivot_rank);
    has_pivot = next && next->front() == anchor_->pivot;
    answer.around_rank = pivot_rank;
  }
  if (keys && has_pivot) {
    try {
      answer.hits = fetch_hits(store_, plan_.sort, *keys, positions, call);
      return answer;
    } catch (const store::LogGap&) {
      // As good as a miss.
    }
  }
  ++misses_;
  anchor_.reset();
  return std::nullopt;
}

bool SliceReader::is_exhausted() const {
  return misses_ >= kMaxMisses;
}

Anchor SliceReader::choose_anchor(redis::Call& call) {
  const Window& window = plan_.window;
  switch (window.kind) {
    case Window::Kind::after:
      return {.pivot = window.pivot, .pivot_side = Slice::Side::below, .reach_above = window.limit};
    case Window::Kind::before:
      return {.pivot = window.pivot, .reach_below = window.limit};
    case Window::Kind::around:
      return anchor_at_record(plan_, store_, call);
    case Window::Kind::offset:
      break;
  }
  return anchor_at_offset(window.offset, window.limit, slice_, store_, call);
}

// A result set's first member leads the replies.
void SliceReader::plan_reads() {
  reads_.clear();
  const Slice::Halves halves = slice_.split(anchor_->pivot, anchor_->pivot_side);
  if (slice_.fills_set && halves.below.empty()) {
    const uint64_t keys = keys_for(anchor_->reach_above);
    list_above_ = add_whole_set_read({"ZRANGE", {"0", std::to_string(keys)}}, keys);
  } else {
    if (slice_.kind == Slice::Kind::result_set) {
      add_whole_set_read({"ZRANGE", {"0", "0"}});
    }
    list_above_ = add_listings(halves.above, anchor_->reach_above, slice_.backwards);
  }
  list_below_ = add_listings(halves.below, anchor_->reach_below, !slice_.backwards);
  count_below_ = add_counts(halves.below);
  count_all_ = slice_.fills_set ? add_whole_set_read({"ZCARD", {}}) : add_counts(slice_.ranges);
}

// Each miss makes it four times as many.
uint64_t SliceReader::keys_for(uint64_t reach) const {
  return likely_share(reach, store_.shards()) << (2 * misses_);
}

// These need no search, so they are far cheaper than a read of a range.
SliceReader::Commands SliceReader::add_whole_set_read(SetRead read, uint64_t keys) {
  reads_.push_back(std::move(read));
  return {.first = reads_.size() - 1, .size = 1, .skipped = 1, .keys = keys};
}

SliceReader::Commands SliceReader::add_counts(const std::vector<MemberRange>& ranges) {
  for (const MemberRange& range : ranges) {
    reads_.push_back({"ZLEXCOUNT", {range.min(), range.max()}});
  }
  return {.first = reads_.size() - ranges.size(), .size = ranges.size()};
}

SliceReader::Commands SliceReader::add_listings(const std::vector<MemberRange>& ranges,
                                                uint64_t reach, bool descending) {
  if (reach == 0) {
    return {};
  }
  const uint64_t keys = keys_for(reach);
  const std::string count = std::to_string(keys);
  for (const MemberRange& range : ranges) {
    if (descending) {
      reads_.push_back({"ZREVRANGEBYLEX", {range.max(), range.min(), "LIMIT", "0", count}});
    } else {
      reads_.push_back({"ZRANGEBYLEX", {range.min(), range.max(), "LIMIT", "0", count}});
    }
  }
  return {.first = reads_.size() - ranges.size(), .size = ranges.size(), .keys = keys};
}

uint64_t SliceReader::count_in(const Commands& counts, size_t shard) const {
  uint64_t count = 0;
  for (const redis::Reply& reply : replies_.by_shard[shard].subspan(counts.first, counts.size)) {
    count += static_cast<uint64_t>(reply.integer());
  }
  return count - std::min(count, counts.skipped);
}

uint64_t SliceReader::sum_of(const Commands& counts) const {
  uint64_t sum = 0;
  for (size_t shard = 0; shard < store_.shards(); ++shard) {
    sum += count_in(counts, shard);
  }
  return sum;
}

// From the pivot outwards. The cut leaves a range's keys only if all of the range before it came.
void SliceReader::append_keys(std::vector<std::string_view>& keys, const Commands& listings,
                              size_t shard) {
  const size_t most = keys.size() + listings.keys;
  for (const redis::Reply& members :
       replies_.by_shard[shard].subspan(listings.first, listings.size)) {
    for (const redis::Reply& member : members.array().subspan(listings.skipped)) {
      keys.push_back(slice_.order_key(member.string(), reversed_keys_));
    }
  }
  keys.resize(std::min(keys.size(), most));
}

// A half of which no keys were read is cut off the runs, so that they start or end at the pivot.
std::optional<std::vector<std::string_view>> SliceReader::keys_at(RankRange ranks,
                                                                  uint64_t pivot_rank) {
  if (ranks.size() == 0) {
    return std::vector<std::string_view>();
  }
  const uint64_t cut_off = list_below_.keys == 0 ? pivot_rank : 0;
  if (ranks.begin < cut_off) {
    return std::nullopt;
  }
  std::vector<RunWindow> windows(store_.shards());
  for (size_t shard = 0; shard < store_.shards(); ++shard) {
    RunWindow& window = windows[shard];
    const uint64_t rank = count_in(count_below_, shard);
    const uint64_t below = list_below_.keys == 0 ? 0 : rank;
    const uint64_t above = list_above_.keys == 0 ? 0 : count_in(count_all_, shard) - rank;
    window.run_size = below + above;
    window.keys.reserve(list_below_.keys + list_above_.keys);
    append_keys(window.keys, list_below_, shard);
    std::ranges::reverse(window.keys);
    window.first_rank = below - window.keys.size();
    append_keys(window.keys, list_above_, shard);
  }
  const auto merged = merge_windows(windows, {ranks.begin - cut_off, ranks.end - cut_off});
  if (!merged) {
    return std::nullopt;
  }
  std::vector<std::string_view> keys(merged->size());
  std::ranges::transform(*merged, keys.begin(), &MergedKey::key);
  return keys;
}

}  // namespace riffle::remote
