#pragma once

// The table of moves has each shard's Tier after each of its moves. Finding there the stamp that
// Redis names proves that this is the right database, and that it still has the rows of that time.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "archive/archive.h"
#include "query/tier.h"
#include "sql/connection.h"

namespace riffle::archive {

using TierOfShard = std::map<size_t, Tier>;

// The shards for which the database has later moves than `tiers`, each with the latest stamp.
// Throws `data_loss` if it lacks the move that a tier names, or has no records where there are
// some.
std::map<size_t, int64_t> later_moves(const Archive& archive, sql::Connection& connection,
                                      const TierOfShard& tiers);

// The stamp of the shard's first move after `stamp`. There must be one.
int64_t next_move(const Tables& tables, sql::Connection& connection, size_t shard, int64_t stamp);

// The tier after the shard's last move at or before `stamp`.
Tier tier_at(const Tables& tables, sql::Connection& connection, size_t shard, int64_t stamp);

void record_move(const Tables& tables, sql::Connection& connection, size_t shard, const Tier& tier);

// Takes back the shard's moves after `stamp`. Their rows die at birth, and are purged like others.
void undo_moves(const Tables& tables, sql::Connection& connection, size_t shard, int64_t stamp);

// Deletes what only readers from before the move `stamp` could need.
void purge_before(const Tables& tables, sql::Connection& connection, size_t shard, int64_t stamp);

}  // namespace riffle::archive
