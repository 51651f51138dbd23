#pragma once

// The archive keeps a collection's old records in a SQL database.
//
// The guarantee: at every position of a shard's log, each record is in Redis or in the archive, and
// never in both. It holds because:
//
//   - Records change tier only by a move, which has a stamp. A write to an archived record first
//     moves it back to Redis, so nothing is ever edited in the database.
//   - A move is recorded in the database first, where it only adds: rows born with its stamp, or
//     that stamp as the death of others. Then one script changes the shard's records and puts the
//     stamp in its position. That script is the move's commit.
//   - A reader takes the stamps from the very positions of what it read in Redis, and sees the rows
//     that were alive at those stamps. So it sees neither an unfinished move nor a later one.
//   - Moves take turns under a lock, and each first undoes any that Redis does not know of.

#include <optional>

#include "archive/database.h"
#include "archive/tables.h"
#include "store/store.h"

namespace riffle::archive {

// One collection's archive, under one definition whose schema has `archive`. Cheap to copy.
// Whatever takes it can throw ShardMismatch, and `unavailable` if it needs the database.
struct Archive {
  const store::Store& store;
  Database& database;

  // Nothing if the schema has no `archive`.
  static std::optional<Archive> of(const store::Store& store, Database& database) {
    return store.schema().archive() ? std::optional(Archive{store, database}) : std::nullopt;
  }

  Tables tables(const store::Generation& generation) const {
    return {database.url().dialect, store.definition().epoch, generation};
  }
  Tables tables() const { return tables(store.definition().current); }
};

}  // namespace riffle::archive
