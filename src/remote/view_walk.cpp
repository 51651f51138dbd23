#include "remote/view_walk.h"

#include <algorithm>
#include <utility>

#include "query/order_key.h"
#include "remote/shard_reads.h"
#include "remote/snapshot.h"

namespace riffle::remote {
namespace {

// Fetching and parsing one record takes about as long as scanning this many rows.
constexpr uint64_t kRowsPerRecord = 20;

constexpr size_t kMembersPerStep = 4096;

uint64_t count_members(const Slice& slice, const store::Store& store, redis::Call& call) {
  const SetRead count{"ZLEXCOUNT", {slice.ranges.front().min(), slice.ranges.front().max()}};
  const ShardReplies replies = read_shards(
      store, slice, [&](size_t) { return std::span(&count, 1); }, call);
  uint64_t members = 0;
  for (const std::span<const redis::Reply> shard : replies.by_shard) {
    members += static_cast<uint64_t>(shard.front().integer());
  }
  return members;
}

}  // namespace

std::optional<NarrowingView> view_worth_walking(const Filter& filter, const store::Store& store,
                                                redis::Call& call) {
  std::vector<NarrowingView> views = narrowing_views(filter, store);
  if (views.empty()) {
    return std::nullopt;
  }
  std::optional<NarrowingView> narrowest;
  uint64_t most_members = store.count(call).in_redis / kRowsPerRecord;
  for (NarrowingView& view : views) {
    const uint64_t members = count_members(view.slice, store, call);
    if (members <= most_members) {
      most_members = members;
      narrowest = std::move(view);
    }
  }
  return narrowest;
}

ViewWalk::ViewWalk(const store::Store& store, NarrowingView view)
    : store_(store),
      view_(std::move(view)),
      unread_(store.shards(), view_.slice.ranges.front()),
      packer_(store.schema()) {}

bool ViewWalk::step(redis::Call& call, const store::Scan::RowVisitor& visit) {
  const std::vector<std::optional<std::string>> records = store_.fetch(ids_, call);
  const std::vector<std::string> ids = std::exchange(ids_, next_ids(call));

  Row row;
  for (size_t index = 0; index < ids.size(); ++index) {
    if (changed_.contains(ids[index])) {
      continue;
    }
    const auto record = store::StoredRecord::decode(required(records[index], store_));
    row.reset(packer_.pack(record.json, record.created));
    visit(store_.shard_of(ids[index]), row);
  }
  return !ids_.empty();
}

std::vector<std::string> ViewWalk::next_ids(redis::Call& call) {
  const std::string count =
      std::to_string(std::min<size_t>(kMembersPerStep / store_.shards(), 1024));
  std::vector<SetRead> reads;
  for (const MemberRange& range : unread_) {
    reads.push_back({"ZRANGEBYLEX", {range.min(), range.max(), "LIMIT", "0", count}});
  }
  ShardReplies replies = read_shards(
      store_, view_.slice, [&](size_t shard) { return std::span(&reads[shard], 1); }, call);

  if (!positions_.empty()) {
    store::read_changes(store_, positions_, replies.heads, call, changed_);
  }
  positions_ = std::move(replies.heads);

  std::vector<std::string> ids;
  for (size_t shard = 0; shard < store_.shards(); ++shard) {
    const std::span<const redis::Reply> members = replies.by_shard[shard].front().array();
    for (const redis::Reply& member : members) {
      const std::string_view key = member.string().substr(view_.slice.prefix.size());
      ids.push_back(id_in_order_key(view_.view->sort, key));
    }
    if (!members.empty()) {
      unread_[shard].low = std::string(members.back().string()) + '\0';
    }
  }
  return ids;
}

}  // namespace riffle::remote
