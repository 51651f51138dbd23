#include "archive/sweep.h"

#include <fmt/core.h>

#include <algorithm>

#include "archive/move.h"
#include "archive/row_inserter.h"
#include "archive/upkeep.h"
#include "model/row_packer.h"
#include "model/text.h"
#include "store/row_walk.h"
#include "store/shard_setup.h"

namespace riffle::archive {
namespace {

// Finds one shard's old records in the order of their rows, so that whole chunks go together.
struct ShardSweep {
  store::RowWalk walk;
  bool has_more_rows = true;
  std::vector<std::string> ids{};
  size_t batch_limit = store::kRecordsPerScript;  // Shrinks while batches meet conflicts.
};

class Sweep {
 public:
  Sweep(const Archive& archive, int64_t cutoff, uint64_t& moved)
      : archive_(archive), schema_(archive.store.schema()), packer_(schema_), moved_(moved) {
    append_integer(cutoff_, cutoff);
    for (size_t shard = 0; shard < schema_.shards(); ++shard) {
      shards_.push_back({store::RowWalk(archive.store, shard)});
    }
  }

  void run() {
    for (Move::IdsOfShard ids = next_ids(); !ids.empty(); ids = next_ids()) {
      move(ids);
    }
    // A long run leaves the log full of copies of the records that it was to take out of Redis.
    const Options& options = archive_.store.options();
    if (logged_bytes_ > options.log_bytes) {
      redis::Call call(options.timeout);
      store::shorten_logs(archive_.store, options.log_bytes / 8, call);
    }
  }

 private:
  bool is_due(const Row& row) const {
    const std::optional<std::string_view> time = row[schema_.archive()->column].value();
    return time && *time < cutoff_ && fits_tables(schema_, row);
  }

  Move::IdsOfShard next_ids() {
    Move::IdsOfShard ids;
    for (size_t index = 0; index < shards_.size() && ids.size() < Schema::kDefaultShards; ++index) {
      ShardSweep& shard = shards_[index];
      while (shard.has_more_rows && shard.ids.size() < shard.batch_limit) {
        redis::Call call(archive_.store.options().timeout);
        shard.has_more_rows =
            shard.walk.step(call, [&](int64_t /*chunk*/, std::string_view packed) {
              if (const Row row(packed); is_due(row)) {
                shard.ids.emplace_back(row.id());
              }
            });
      }
      if (shard.ids.empty()) {
        continue;
      }
      ids[index] = std::span(shard.ids).first(std::min(shard.ids.size(), shard.batch_limit));
    }
    return ids;
  }

  void move(const Move::IdsOfShard& ids) {
    redis::Call call(archive_.store.options().timeout);
    Move move(archive_, ids, call);
    RowInserter inserter(move.connection(), move.tables().front());
    std::map<size_t, size_t> taken;
    for (const auto& [shard, of_shard] : ids) {
      taken[shard] = fill(move, shard, inserter);
    }
    inserter.finish();
    move.commit();

    for (const auto& [index, count] : taken) {
      const Move::Part& part = move.part(index);
      ShardSweep& shard = shards_[index];
      const bool has_conflict = !part.batch.empty() && !part.is_committed;
      if (part.is_committed) {
        moved_ += part.tier.count - part.read.head.tier.count;
      }
      shard.batch_limit = std::clamp<size_t>(has_conflict ? count / 2 : shard.batch_limit * 2, 1,
                                             store::kRecordsPerScript);
      // A record that is being written to all the time is left for another run.
      if (has_conflict && count > 1) {
        continue;
      }
      shard.ids.erase(shard.ids.begin(), shard.ids.begin() + static_cast<ptrdiff_t>(count));
    }
  }

  // Returns how many of the shard's ids it has dealt with.
  size_t fill(Move& move, size_t shard, RowInserter& inserter) {
    Move::Part& part = move.part(shard);
    size_t taken = 0;
    for (; taken < part.read.records.size() && !part.batch.is_full(); ++taken) {
      if (part.read.records[taken].is_nil()) {
        continue;
      }
      const std::string_view stored = part.read.records[taken].string();
      const auto record = store::StoredRecord::decode(stored);
      const Row row(packer_.pack(record.json, record.created));
      if (!is_due(row)) {
        continue;
      }
      inserter.add({shard, move.stamp()}, record, row);
      part.batch.change(shards_[shard].ids[taken], stored, nullptr, 0, 0);
      add_to(part.tier, row);
      logged_bytes_ += stored.size();
    }
    return taken;
  }

  void add_to(Tier& tier, const Row& row) const {
    const int64_t time = decode_integer(*row[schema_.archive()->column].value());
    const int64_t id =
        schema_.field(kIdColumn).type == Type::integer ? decode_integer(row.id()) : 0;
    tier.newest = tier.count == 0 ? time : std::max(tier.newest, time);
    tier.highest_id = tier.count == 0 ? id : std::max(tier.highest_id, id);
    ++tier.count;
  }

  Archive archive_;
  const Schema& schema_;
  RowPacker packer_;
  uint64_t& moved_;
  uint64_t logged_bytes_ = 0;
  std::string cutoff_;
  std::vector<ShardSweep> shards_;
};

}  // namespace

void sweep(const Archive& archive, uint64_t& moved) {
  const store::Definition& definition = archive.store.definition();
  if (definition.next) {
    throw Error(
        ErrorCode::conflict,
        fmt::format("{} is being altered; archive it when that is done", excerpt(definition.name)));
  }
  const auto ago = [](std::chrono::microseconds time) { return microseconds_now() - time.count(); };
  Sweep(archive, ago(archive.store.schema().archive()->keep), moved).run();
  purge(archive, ago(std::chrono::hours(24)));
}

}  // namespace riffle::archive
