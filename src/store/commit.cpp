// Writes are optimistic. A round reads the records, works out one ShardBatch for each shard, and
// sends them; a batch applies only if its records are still as read, and otherwise its writes go
// round again. All the writes to one id become one change, so a hot record costs one round.

#include "store/commit.h"

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "allocate.lua.h"
#include "store/chain_planner.h"
#include "store/lost_reply.h"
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
      : store_(store),
        writes_(writes),
        call_(call),
        recall_(recall),
        shards_(store.shards()),
        planner_(store.schema(), writes) {
    boost::unordered_flat_map<std::string_view, Chain*> by_id;
    by_id.reserve(writes.size());
    for (size_t index = 0; index < writes.size(); ++index) {
      const Write& write = *writes[index];
      Chain*& chain = by_id[write.id];
      if (chain == nullptr) {
        chain = &shards_[store.shard_of(write.id)].waiting.emplace_back();
      }
      chain->push_back(index);
      needs_numbers_ |= write.draft.has_value();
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

  // Attempts that go to Redis together.
  struct Parcel {
    std::vector<Attempt> attempts;
    redis::Pipeline pipeline;
    std::optional<redis::PendingReplies> replies;  // Once it is sent.
  };

  bool is_versioned() const { return store_.schema().version().has_value(); }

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
      readings.push_back(
          {shard, ShardRead(*reply++), is_versioned() ? &checked(*reply++) : nullptr});
      if (!is_at_revision(store_, readings.back().read, call_)) {
        return;
      }
    }
    if (recall_ && recall_archived(readings)) {
      return;
    }

    // Whatever has been sent must get its outcome, even if planning the rest fails.
    std::deque<Parcel> parcels(1);
    std::exception_ptr failure;
    try {
      plan_and_send(readings, parcels);
    } catch (...) {
      failure = std::current_exception();
    }
    for (Parcel& parcel : parcels) {
      if (parcel.replies && !receive(parcel)) {
        failure = std::make_exception_ptr(
            Error(ErrorCode::unavailable, "not sent, after an earlier part of the write failed"));
      }
    }
    if (failure) {
      std::rethrow_exception(failure);
    }
  }

  // A large round goes in several parcels, so that Redis applies one while the next is planned.
  void plan_and_send(const std::vector<Reading>& readings, std::deque<Parcel>& parcels) {
    constexpr size_t kParcelBytes = size_t{256} << 10;
    for (const Reading& reading : readings) {
      Parcel& parcel = parcels.back();
      Attempt attempt = plan_attempt(reading);
      if (attempt.batch.empty()) {
        settle(shards_[attempt.shard], attempt.chains);
      } else {
        parcel.attempts.emplace_back(std::move(attempt)).batch.append_to(parcel.pipeline);
      }
      const bool is_last = &reading == &readings.back() && !parcel.attempts.empty();
      if (is_last || parcel.pipeline.encoded().size() >= kParcelBytes) {
        parcel.replies = store_.redis().begin_write(parcel.pipeline, call_);
        parcels.emplace_back();
      }
    }
  }

  Attempt plan_attempt(const Reading& reading) {
    const auto& [shard, read, tombstones] = reading;
    Attempt attempt{shard, read.head, ShardBatch(store_, shard, read)};
    for (; attempt.chains < read.records.size() && !attempt.batch.is_full(); ++attempt.chains) {
      const redis::Reply& record = read.records[attempt.chains];
      planner_.plan(shards_[shard].waiting[attempt.chains], record.is_nil() ? "" : record.string(),
                    is_versioned() ? (*tombstones)[attempt.chains].string() : "", attempt.batch);
    }
    return attempt;
  }

  redis::Replies read() {
    redis::Pipeline pipeline;
    for (size_t index = 0; index < shards_.size(); ++index) {
      const Shard& shard = shards_[index];
      if (!shard.has_work()) {
        continue;
      }
      append_next_ids(store_.call_read(pipeline, index), shard);
      if (is_versioned()) {
        append_next_ids(call_read_tombstones(store_, pipeline, index), shard);
      }
    }
    if (needs_numbers_) {
      call_allocate(pipeline, store_, writes_.size());
    }
    redis::Replies replies = store_.redis().read(pipeline, call_);
    if (std::exchange(needs_numbers_, false)) {
      planner_.number_inserts_from(checked(replies[replies.size() - 1]).integer());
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

  // Settles the attempts that applied. Returns false, having failed them all, if no replies came.
  bool receive(Parcel& parcel) {
    const std::vector<Attempt>& attempts = parcel.attempts;
    redis::Replies replies;
    try {
      replies = parcel.replies->finish();
    } catch (...) {
      for (const Attempt& attempt : attempts) {
        fail(shards_[attempt.shard], attempt.chains);
      }
      return false;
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
    return true;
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
  ChainPlanner planner_;
  bool needs_numbers_ = false;  // For the `_created` of inserts.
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
