#pragma once

// Steps that make every shard follow the store's definition. Each is safe to repeat.

#include "redis/call.h"
#include "store/store.h"

namespace riffle::store {

// Creates what is missing, recounts the records, and starts the newest generation empty.
void initialize_shards(const Store& store, redis::Call& call);

// From here on, a shard refuses writers with an older revision, and keeps the next generation.
void advance_shards(const Store& store, redis::Call& call);

// The same for a writer that finds a shard behind it. Redis may instead have lost the writer's
// definition, so this throws ShardMismatch unless the catalog still holds it.
void advance_lagging_shards(const Store& store, redis::Call& call);

void delete_retired_generation(const Store& store, redis::Call& call);

// A shard goes in one command, and refuses every script from then on.
void delete_shards(const Store& store, redis::Call& call);

}  // namespace riffle::store
