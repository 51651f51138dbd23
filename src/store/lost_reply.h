#pragma once

#include <cstddef>
#include <cstdint>

#include "redis/call.h"
#include "store/store.h"

namespace riffle::store {

// Makes every write that is still on its way to the shard fail, and returns the shard's head.
Position raise_fence(const Store& store, size_t shard, redis::Call& call);

// Whether the write with `nonce`, worked out at `read_at` and whose reply was lost, happened. If it
// did not, it never will. Throws `outcome_unknown` if Redis cannot tell.
bool was_applied(const Store& store, size_t shard, Position read_at, uint64_t nonce,
                 const redis::Call& call);

}  // namespace riffle::store
