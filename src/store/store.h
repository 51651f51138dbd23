#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "model/schema.h"
#include "redis/call.h"
#include "redis/client.h"
#include "riffle/options.h"
#include "store/definition.h"
#include "store/keys.h"
#include "store/log.h"

namespace riffle::store {

// A shard is not what the definition says: the collection was altered or dropped, or Redis lost a
// key. The catalog tells which. Never leaves the library.
class ShardMismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// `source` after the shared prelude, guard.lua. Call it through Store::call_script.
redis::Script shard_script(std::string_view source);

// The same, also after append_log.lua.
redis::Script logging_script(std::string_view source);

// Reply::checked, but a shard script's refusal is thrown as ShardMismatch.
const redis::Reply& checked(const redis::Reply& reply);

// The most records that one script reads or writes.
inline constexpr size_t kRecordsPerScript = 256;

// The reply to Store::call_read.
struct ShardRead {
  explicit ShardRead(const redis::Reply& reply);

  Position head;
  uint64_t revision;
  int64_t fence;
  uint64_t placed_bytes;
  std::span<const redis::Reply> records;  // Of the first ids; large ones cut the read short.
};

// The heads of all shards, asked for but not yet received.
class PendingHeads {
 public:
  Positions finish();

 private:
  friend class Store;
  explicit PendingHeads(redis::PendingReplies read) : read_(std::move(read)) {}

  redis::PendingReplies read_;
};

// Reads one collection as one definition describes it. Immutable and thread-safe.
// Any call can throw ShardMismatch, and any that takes positions LogGap.
class Store {
 public:
  Store(std::shared_ptr<redis::Client> redis, Options options, Definition definition);

  redis::Client& redis() const { return *redis_; }
  const Options& options() const { return options_; }
  const Definition& definition() const { return definition_; }
  const Keys& keys() const { return keys_; }
  const Schema& schema() const { return *definition_.current.schema; }
  uint64_t generation() const { return definition_.current.number; }
  size_t shards() const { return schema().shards(); }
  size_t shard_of(std::string_view id) const { return store::shard_of(id, shards()); }

  // Starts a call of a shard_script. KEYS are the state, the head and then `keys`; ARGV[1] is
  // taken.
  redis::Pipeline& call_script(redis::Pipeline& pipeline, const redis::Script& script, size_t shard,
                               std::vector<std::string> keys) const;

  // Where each shard's log ends. Every write moves it, and so do alter and drop, so whatever was
  // right at these positions still is. The cheapest question that Redis can be asked.
  Positions heads(redis::Call& call) const;
  PendingHeads begin_heads(redis::Call& call) const;

  // Visits the changes after `from` up to `to`, in order within each shard. `to` must have been
  // read from Redis after `from` was. Asks nothing for shards where the two are equal.
  void read_log(const Positions& from, const Positions& to, redis::Call& call,
                const ChangeVisitor& visit) const;

  // The same by entry, whatever their generation.
  using EntryVisitor = std::function<void(const LogEntry& entry)>;
  void read_log_entries(Positions from, const Positions& to, redis::Call& call,
                        const EntryVisitor& visit) const;

  // The encoded StoredRecord of each id, or nothing where there is none: as it is now, or as it
  // was at `positions`.
  std::vector<std::optional<std::string>> fetch(std::span<const std::string> ids,
                                                redis::Call& call) const;
  std::vector<std::optional<std::string>> fetch_as_of(std::span<const std::string> ids,
                                                      const Positions& positions,
                                                      redis::Call& call) const;

  // Visits each id's record, or nil, with where its shard's log stood when it was read.
  using RecordVisitor =
      std::function<void(size_t index, const redis::Reply& record, Position read_at)>;
  void read_records(std::span<const std::string> ids, redis::Call& call,
                    const RecordVisitor& visit) const;

  // Starts a read of some of a shard's records. Add the ids, and parse the reply with ShardRead.
  redis::Pipeline& call_read(redis::Pipeline& pipeline, size_t shard) const;

  struct Counts {
    uint64_t in_redis = 0;
    uint64_t archived = 0;
  };
  Counts count(redis::Call& call) const;

  // How much of the log each shard keeps.
  uint64_t shard_log_bytes() const { return options_.log_bytes / shards(); }

 private:
  std::shared_ptr<redis::Client> redis_;
  Options options_;
  Definition definition_;
  Keys keys_;
  redis::Pipeline heads_at_once_;
  redis::Pipeline heads_by_slot_;
};

}  // namespace riffle::store
