#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "redis/call.h"
#include "store/recall.h"
#include "store/store.h"
#include "store/write.h"

namespace riffle::store {

// Applies each write at most once, those to one id in order, and gives each its outcome. A failure
// with the code `outcome_unknown` is the only one after which the write may have happened.
void commit(const Store& store, std::span<Write* const> writes, redis::Call& call,
            const Recall& recall = {});

// Reserves `count` consecutive numbers, for `_id` or `_created`, and returns the first. They are
// microseconds since 1970, and later than all that the collection has given out.
int64_t allocate(const Store& store, size_t count, redis::Call& call);

}  // namespace riffle::store
