#pragma once

// Steps that make every shard follow the store's definition. Each is safe to repeat.

#include "redis/call.h"
#include "store/store.h"

namespace riffle::store {

// Creates what is missing, recounts the records, and starts the newest generation empty.
void initialize_shards(const Store& store, redis::Call& call);

// From here on, a shard refuses writers with an older revision, and keeps the next generation.
void advance_shards(const Store& store, redis::Call& call);

// Whether the shard that was read follows the store's definition. If it lags, it is advanced, to be
// read again. Throws ShardMismatch if it is ahead, or if Redis has lost that definition.
bool is_at_revision(const Store& store, const ShardRead& read, redis::Call& call);

void delete_retired_generation(const Store& store, redis::Call& call);

// Keeps only the last `bytes` of the logs, over all shards. Later writes make them grow again.
void shorten_logs(const Store& store, uint64_t bytes, redis::Call& call);

// A shard goes in one command, and refuses every script from then on.
void delete_shards(const Store& store, redis::Call& call);

}  // namespace riffle::store
