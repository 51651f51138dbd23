#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "redis/call.h"
#include "redis/pipeline.h"
#include "redis/reply.h"
#include "store/log.h"
#include "store/store.h"

namespace riffle::store {

struct Transaction {
  redis::Replies all;                   // Starts with the replies to the errands.
  Positions heads;                      // Where every log stood during the reads.
  std::span<const redis::Reply> reads;  // None is an error.
};

// Runs plain reads of any shards at one moment, after `errands`. That costs Redis a fraction of
// what a script for each shard does. `derived_keys`, if any, are rows or views, one for each shard:
// they must exist, and the shards must keep their generation.
//
// It gives nothing on a Cluster, on a Redis that is full, or if anything is amiss. Use scripts
// then, which can also tell what.
std::optional<Transaction> read_in_transaction(
    const Store& store, std::span<const std::string> derived_keys,
    const std::function<void(redis::Pipeline&)>& add_reads, redis::Call& call,
    redis::Pipeline errands = {});

}  // namespace riffle::store
