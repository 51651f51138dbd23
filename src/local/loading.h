#pragma once

#include <optional>
#include <stop_token>

#include "local/snapshot.h"
#include "redis/call.h"
#include "store/store.h"

namespace riffle::local {

// A collection exactly as it was at some positions of its logs.
struct Replica {
  Snapshot snapshot;
  store::Positions positions;
};

// Adds the last change to each record between the positions. Throws as Store::read_log does.
void read_changes(const store::Store& store, const store::Positions& from,
                  const store::Positions& to, redis::Call& call, Changes& changes);

// Reads and indexes the whole collection. Nothing if it would pass the memory budget.
// Throws Stopped, and whatever the store does.
std::optional<Replica> load(const store::Store& store, const std::stop_token& stop);

}  // namespace riffle::local
