#include "archive/move.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "archive/history.h"
#include "model/text.h"
#include "store/lost_reply.h"
#include "store/shard_setup.h"

namespace riffle::archive {

int64_t microseconds_now() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

Move::Move(const Archive& archive, const IdsOfShard& ids, redis::Call& call, LongSeries long_series)
    : archive_(archive),
      call_(call),
      connection_(archive.database, archive.store.definition().epoch),
      tables_{archive.tables()} {
  read(ids);
  const auto later_than_read = [&] {
    TierOfShard tiers;
    for (const Part& part : parts_) {
      tiers.emplace(tiers.size(), part.tier);
    }
    return later_moves(archive_, *connection_, tiers);
  };
  if (std::ranges::all_of(parts_, [](const Part& part) { return part.tier.stamp == 0; })) {
    tables_.front().create(*connection_);
  }
  std::map<size_t, int64_t> later = later_than_read();
  // An alter that would remove the archive is about to be refused.
  const std::optional<store::Generation>& next = archive.store.definition().next;
  if (next && next->schema->archive()) {
    tables_.emplace_back(archive.tables(*next)).create(*connection_);
  }

  // The commit of an unfinished move may still be on its way. After the fence, it is in or it
  // fails.
  if (!later.empty()) {
    for (const auto& [shard, latest] : later) {
      store::raise_fence(archive.store, shard, call);
    }
    read(ids);
    later = later_than_read();
    undo(later, long_series);
  }

  stamp_ = microseconds_now();
  for (const Part& part : parts_) {
    stamp_ = std::max(stamp_, part.tier.stamp + 1);
  }
  for (const auto& [shard, latest] : later) {
    stamp_ = std::max(stamp_, latest + 1);
  }
  transaction_.emplace(*connection_, sql::Transaction::Kind::write);
}

void Move::commit() {
  std::vector<size_t> changed;
  redis::Pipeline pipeline;
  for (size_t shard = 0; shard < parts_.size(); ++shard) {
    Part& part = parts_[shard];
    if (part.tier.count == part.read.head.tier.count) {
      continue;
    }
    part.tier.stamp = stamp_;
    record_move(tables_.front(), *connection_, shard, part.tier);
    part.batch.change_tier(part.tier);
    part.batch.append_to(pipeline);
    changed.push_back(shard);
  }
  transaction_->commit();
  if (changed.empty()) {
    return;
  }

  const store::Store& store = archive_.store;
  const redis::Replies replies = store.redis().write(pipeline, call_);
  for (const redis::Reply* reply = replies.begin(); const size_t shard : changed) {
    parts_[shard].is_committed = reply->kind() == redis::Reply::Kind::lost
                                     ? store::raise_fence(store, shard, call_).tier.stamp == stamp_
                                     : store::checked(*reply).integer() == 1;
    ++reply;
  }
}

void Move::read(const IdsOfShard& ids) {
  const store::Store& store = archive_.store;
  redis::Pipeline pipeline;
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    store.call_read(pipeline, shard);
    if (!ids.contains(shard)) {
      continue;
    }
    for (const std::string& id : ids.at(shard)) {
      pipeline.arg(id);
    }
  }
  for (parts_.clear(); parts_.empty();) {
    replies_ = store.redis().read(pipeline, call_);
    for (const redis::Reply& reply : replies_) {
      const store::ShardRead read(reply);
      if (!store::is_at_revision(store, read, call_)) {
        parts_.clear();
        break;
      }
      parts_.push_back({read, store::ShardBatch(store, parts_.size(), read), read.head.tier});
    }
  }
}

void Move::undo(const std::map<size_t, int64_t>& later, LongSeries long_series) {
  constexpr std::chrono::microseconds kLongestFailover = std::chrono::minutes(1);
  sql::Transaction transaction(*connection_, sql::Transaction::Kind::write);
  for (const auto& [shard, latest] : later) {
    const int64_t stamp = parts_[shard].tier.stamp;
    const int64_t first = next_move(tables_.front(), *connection_, shard, stamp);
    if (latest - first > kLongestFailover.count() && long_series == LongSeries::refuse) {
      throw Error(ErrorCode::data_loss,
                  fmt::format("this Redis has an older state of {} than the database {} has seen. "
                              "Repair it to give up what was archived since",
                              excerpt(archive_.store.definition().name),
                              archive_.database.url().to_string()));
    }
    for (const Tables& tables : tables_) {
      undo_moves(tables, *connection_, shard, stamp);
    }
  }
  transaction.commit();
}

}  // namespace riffle::archive
