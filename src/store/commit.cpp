// Writes are optimistic. A round reads the records, works out one ShardBatch for each shard, and
// sends them; a batch applies only if its records are still as read, and otherwise its writes go
// round again. All the writes to one id become one change, so a hot record costs one round.

#include "store/commit.h"

#include <algorithm>
#include <deque>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "allocate.lua.h"
#include "store/lost_reply.h"
#include "store/random_token.h"
#include "store/shard_batch.h"
#include "store/shard_setup.h"
#include "store/source_versions.h"

namespace riffle::store {
namespace {

void call_allocate(redis::Pipeline& pipeline, const Store& store, size_t count) {
  static const redis::Script kAllocate = shard_script(embedded::allocate_lua);
  store.call_script(pipeline, kAllocate, 0, {}).arg(count);
}

class Commit {
 public:
  Commit(const Store& store, std::span<Write* const> writes, redis::Call& call,
         const Recall& recall)
      : store_(store), writes_(writes), call_(call), recall_(recall), shards_(store.shards()) {
    if (store.schema().version()) {
      versions_.emplace(store.schema());
    }
    boost::unordered_flat_map<std::string_view, Chain*> by_id;
    by_id.reserve(writes.size());
    for (size_t index = 0; index < writes.size(); ++index) {
      const Write& write = *writes[index];
      Chain*& chain = by_id[write.id];
      if (chain == nullptr) {
        chain = &shards_[store.shard_of(write.id)].waiting.emplace_back();
      }
      chain->push_back(index);
      may_insert_ |= write.draft.has_value();
    }
  }

  void run() {
    try {
      while (std::ranges::any_of(shards_, &Shard::has_work)) {
        run_round();
      }
    } catch (...) {
      for (Shard& shard : shards_) {
        fail(shard, shard.waiting.size());
      }
    }
  }

 private:
  // The writes to one id, as indexes.
  using Chain = boost::container::small_vector<size_t, 1>;

  struct Shard {
    std::deque<Chain> waiting;
    size_t batch_limit = kRecordsPerScript;  // Shrinks while batches meet conflicts.

    bool has_work() const { return !waiting.empty(); }
  };

  struct Reading {
    size_t shard;
    ShardRead read;
    const redis::Reply* tombstones;
  };

  // A batch for the first `chains` of its shard.
  struct Attempt {
    size_t shard;
    Position read_at;
    ShardBatch batch;
    size_t chains = 0;
  };

  void run_round() {
    if (call_.expired()) {
      throw Error(ErrorCode::unavailable,
                  "timed out writing to Redis at " + store_.redis().address());
    }
    const redis::Replies replies = read();
    std::vector<Reading> readings;
    const redis::Reply* reply = replies.begin();
    for (size_t shard = 0; shard < shards_.size(); ++shard) {
      if (!shards_[shard].has_work()) {
        continue;
      }
      readings.push_back({shard, ShardRead(*reply++), versions_ ? &checked(*reply++) : nullptr});
      if (!is_at_revision(store_, readings.back().read, call_)) {
        return;
      }
    }
    if (recall_ && recall_archived(readings)) {
      return;
    }

    std::vector<Attempt> attempts;
    redis::Pipeline pipeline;
    for (const auto& [shard, read, tombstones] : readings) {
      Attempt attempt{shard, read.head, ShardBatch(store_, shard, read)};
      for (; attempt.chains < read.records.size() && !attempt.batch.is_full(); ++attempt.chains) {
        const redis::Reply& record = read.records[attempt.chains];
        plan(shards_[shard].waiting[attempt.chains], record.is_nil() ? "" : record.string(),
             versions_ ? (*tombstones)[attempt.chains].string() : "", attempt.batch);
      }
      if (attempt.batch.empty()) {
        settle(shards_[shard], attempt.chains);
      } else {
        attempts.emplace_back(std::move(attempt)).batch.append_to(pipeline);
      }
    }
    if (!attempts.empty()) {
      send(pipeline, attempts);
    }
  }

  redis::Replies read() {
    redis::Pipeline pipeline;
    for (size_t index = 0; index < shards_.size(); ++index) {
      const Shard& shard = shards_[index];
      if (!shard.has_work()) {
        continue;
      }
      append_next_ids(store_.call_read(pipeline, index), shard);
      if (versions_) {
        append_next_ids(call_read_tombstones(store_, pipeline, index), shard);
      }
    }
    const bool allocates = may_insert_ && first_created_ == 0;
    if (allocates) {
      call_allocate(pipeline, store_, writes_.size());
    }
    redis::Replies replies = store_.redis().read(pipeline, call_);
    if (allocates) {
      first_created_ = checked(replies[replies.size() - 1]).integer();
    }
    return replies;
  }

  void append_next_ids(redis::Pipeline& pipeline, const Shard& shard) const {
    for (size_t i = 0; i < std::min(shard.waiting.size(), shard.batch_limit); ++i) {
      pipeline.arg(writes_[shard.waiting[i].front()]->id);
    }
  }

  // Only a record in Redis can be written to. Returns whether the round must start again.
  bool recall_archived(const std::vector<Reading>& readings) {
    std::vector<std::string> missing;
    Tiers tiers(shards_.size());
    for (const auto& [shard, read, tombstones] : readings) {
      for (size_t i = 0; i < read.records.size(); ++i) {
        const std::string& id = writes_[shards_[shard].waiting[i].front()]->id;
        if (read.records[i].is_nil() && may_be_archived(id, store_.schema(), read.head.tier)) {
          missing.push_back(id);
          tiers[shard] = read.head.tier;
        }
      }
    }
    try {
      return !missing.empty() && recall_(missing, std::move(tiers), call_);
    } catch (const Error&) {
      // The other writes do not need the database.
      for (const std::string& id : missing) {
        fail_writes_to(id);
      }
      return true;
    }
  }

  void fail_writes_to(const std::string& id) {
    Shard& shard = shards_[store_.shard_of(id)];
    const auto is_its = [&](const Chain& chain) { return writes_[chain.front()]->id == id; };
    std::iter_swap(shard.waiting.begin(), std::ranges::find_if(shard.waiting, is_its));
    fail(shard, 1);
  }

  // Plays the chain's writes over the record as it was read, and adds their net change.
  void plan(const Chain& chain, std::string_view before, std::string_view tombstone,
            ShardBatch& batch) {
    if (writes_[chain.front()]->is_backfill) {
      return plan_backfill(*writes_[chain.front()], before, batch);
    }

    auto current = before.empty() ? std::nullopt : std::optional(StoredRecord::decode(before));
    if (versions_) {
      versions_->start(current, tombstone);
    }
    const Write* last = nullptr;
    for (const size_t index : chain) {
      Write& write = *writes_[index];
      const int64_t created =
          current ? current->created : first_created_ + static_cast<int64_t>(index);
      decide(write, current, created);
      if (write.outcome != Write::Outcome::written) {
        continue;
      }
      last = &write;
      write.version = next_version_++;
      current.reset();
      if (write.draft) {
        current = {write.version, created, 0, write.draft->json};
      }
    }
    const bool changes = last != nullptr && (!before.empty() || current);
    if (versions_) {
      plan_tombstone(writes_[chain.front()]->id, tombstone, changes, batch);
    }
    if (!changes) {
      return;
    }
    batch.change(last->id, before, current ? &*last->draft : nullptr, last->version,
                 current ? current->created : 0);
  }

  // A delete that comes before its record leaves only a tombstone.
  void plan_tombstone(std::string_view id, std::string_view before, bool changes_record,
                      ShardBatch& batch) const {
    std::optional<std::string> after = versions_->new_tombstone();
    if (!changes_record && !after) {
      return;
    }
    if (!changes_record) {
      batch.expect(id, 0);
    }
    batch.change_tombstone(id, before, std::move(after));
  }

  void decide(Write& write, const std::optional<StoredRecord>& current, int64_t created) {
    try {
      const bool proceeds = !write.decide || write.decide(current, created, write.draft);
      write.outcome =
          proceeds && (write.draft || current) ? Write::Outcome::written : Write::Outcome::skipped;
      if (proceeds && versions_ && !versions_->admit(write)) {
        write.outcome = Write::Outcome::stale;
      }
    } catch (const Error&) {
      write.end_by_exception(Write::Outcome::refused);
    }
  }

  static void plan_backfill(Write& write, std::string_view record, ShardBatch& batch) {
    try {
      if (!record.empty()) {
        batch.backfill(write.id, record);
      }
      write.outcome = Write::Outcome::written;
    } catch (const Error&) {
      write.end_by_exception(Write::Outcome::refused);
    }
  }

  void send(const redis::Pipeline& pipeline, const std::vector<Attempt>& attempts) {
    redis::Replies replies;
    try {
      replies = store_.redis().write(pipeline, call_);
    } catch (...) {
      for (const Attempt& attempt : attempts) {
        fail(shards_[attempt.shard], attempt.chains);
      }
      throw Error(ErrorCode::unavailable, "not sent, after an earlier part of the write failed");
    }
    for (size_t i = 0; i < attempts.size(); ++i) {
      const Attempt& attempt = attempts[i];
      Shard& shard = shards_[attempt.shard];
      try {
        const bool applied =
            replies[i].kind() == redis::Reply::Kind::lost
                ? was_applied(store_, attempt.shard, attempt.read_at, attempt.batch.nonce(), call_)
                : checked(replies[i]).integer() == 1;
        if (applied) {
          settle(shard, attempt.chains);
        }
        shard.batch_limit = std::clamp<size_t>(applied ? shard.batch_limit * 2 : attempt.chains / 2,
                                               1, kRecordsPerScript);
      } catch (...) {
        fail(shard, attempt.chains);
      }
    }
  }

  // The outcomes that planning gave the shard's first `chains` now stand.
  static void settle(Shard& shard, size_t chains) {
    for (; chains > 0; --chains) {
      shard.waiting.pop_front();
    }
  }

  // Gives them the exception being handled instead.
  void fail(Shard& shard, size_t chains) {
    for (size_t i = 0; i < chains; ++i) {
      for (const size_t index : shard.waiting[i]) {
        writes_[index]->end_by_exception(Write::Outcome::failed);
      }
    }
    settle(shard, chains);
  }

  const Store& store_;
  std::span<Write* const> writes_;
  redis::Call& call_;
  const Recall& recall_;
  std::vector<Shard> shards_;
  std::optional<SourceVersions> versions_;
  bool may_insert_ = false;
  int64_t first_created_ = 0;
  uint64_t next_version_ = random_token();
};

}  // namespace

void commit(const Store& store, std::span<Write* const> writes, redis::Call& call,
            const Recall& recall) {
  Commit(store, writes, call, recall).run();
}

int64_t allocate(const Store& store, size_t count, redis::Call& call) {
  redis::Pipeline pipeline;
  call_allocate(pipeline, store, count);
  return checked(store.redis().read(pipeline, call)[0]).integer();
}

}  // namespace riffle::store
