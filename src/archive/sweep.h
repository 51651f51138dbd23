#pragma once

#include <cstdint>

#include "archive/archive.h"

namespace riffle::archive {

// Moves to the archive the records that are past `keep`, and adds how many to `moved`. One that is
// written to meanwhile may stay. Its memory does not grow with the collection. It ends by purging
// what was superseded a day ago, which no query or failover can still need.
void sweep(const Archive& archive, uint64_t& moved);

}  // namespace riffle::archive
