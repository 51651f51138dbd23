#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "archive/archive.h"
#include "redis/call.h"
#include "sql/transaction.h"
#include "store/shard_batch.h"

namespace riffle::archive {

// One turn at changing the archive (see archive.h). It holds the lock and a transaction, in which
// the database has no move that Redis lacks. Dropped before commit(), it has changed no tier.
class Move {
 public:
  using IdsOfShard = std::map<size_t, std::span<const std::string>>;

  // A crash leaves one move that Redis lacks, and a failover a few. A long series means that this
  // Redis is an old copy, and undoing them would lose records that only the database has.
  enum class LongSeries { refuse, undo };

  // One shard's share. The caller fills the batch, and changes the tier to match.
  struct Part {
    store::ShardRead read;
    store::ShardBatch batch;
    Tier tier;
    bool is_committed = false;
  };

  // Reads the records with these ids from Redis.
  Move(const Archive& archive, const IdsOfShard& ids, redis::Call& call,
       LongSeries long_series = LongSeries::refuse);

  int64_t stamp() const { return stamp_; }
  Part& part(size_t shard) { return parts_[shard]; }
  sql::Connection& connection() const { return *connection_; }

  // The current generation's, then the next one's during an alter.
  const std::vector<Tables>& tables() const { return tables_; }

  // Commits the transaction, and then each part whose count has changed. A part fails alone, if one
  // of its records was written to since the read.
  void commit();

 private:
  void read(const IdsOfShard& ids);
  void undo(const std::map<size_t, int64_t>& later, LongSeries long_series);

  Archive archive_;
  redis::Call& call_;
  LockedConnection connection_;
  std::vector<Tables> tables_;
  redis::Replies replies_;
  std::vector<Part> parts_;  // By shard.
  int64_t stamp_ = 0;
  std::optional<sql::Transaction> transaction_;
};

// The clock that stamps and times are read from.
int64_t microseconds_now();

}  // namespace riffle::archive
