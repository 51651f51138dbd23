#pragma once

// The archive's share of alter, verify, repair and drop.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "archive/archive.h"
#include "redis/call.h"

namespace riffle::archive {

// Whether any record was ever archived.
bool has_moved(const store::Store& store, redis::Call& call);

// Once a record has moved, throws `invalid_schema` if `next` archives by another field or not at
// all, and `unavailable` without the database. Returns whether one has.
bool check_can_alter(const Archive& archive, const Schema& next);

// Fills the next generation's tables, online. Throws `invalid_schema` if a record does not fit.
void build_next_tables(const Archive& archive);

// Lists how the database disagrees with the shards' tiers.
std::vector<std::string> verify(const Archive& archive);

// Before a repair: gives a shard that has lost its tier the last one that the database knows.
void restore_lost_tiers(const Archive& archive);

// During a repair: gives up the moves that Redis lacks, and the records that the database does.
void recount(const Archive& archive);

// Deletes the rows, moves and tables that were superseded before `time`.
void purge(const Archive& archive, int64_t time);

// Throws `unavailable` if a drop would leave archived records behind.
void check_can_drop(const store::Store& store, Database& database, redis::Call& call);

// Deletes the tables and the backfill cache, if the schema has `archive`.
void drop(const store::Store& store, Database& database, redis::Call& call);

}  // namespace riffle::archive
