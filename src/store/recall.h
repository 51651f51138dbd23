#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/schema.h"
#include "query/tier.h"
#include "redis/call.h"

namespace riffle::store {

// False only if the shard's archive does not have the id. So rising ids never ask the database.
inline bool may_be_archived(std::string_view id, const Schema& schema, const Tier& tier) {
  return tier.count > 0 &&
         (schema.field(kIdColumn).type != Type::integer || decode_integer(id) <= tier.highest_id);
}

// Given ids that Redis did not have while their shards had `tiers`, returns whether any was
// archived then. If so, it has tried to move some back to Redis, and the caller must read again.
// Empty for a collection without an archive.
using Recall = std::function<bool(const std::vector<std::string>& ids, Tiers tiers, redis::Call&)>;

}  // namespace riffle::store
