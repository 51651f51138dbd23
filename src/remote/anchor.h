#pragma once

#include <cstdint>
#include <string>

#include "query/plan.h"
#include "redis/call.h"
#include "remote/slice.h"
#include "store/store.h"

namespace riffle::remote {

// Where to read a slice for a page: on either side of a pivot, as Slice::split takes it. An anchor
// is only advice, so writes may make it a poor one, but never an answer wrong.
struct Anchor {
  std::string pivot;
  Slice::Side pivot_side = Slice::Side::above;

  // How many matches on each side, over all shards, are likely to take in the page.
  uint64_t reach_below = 0;
  uint64_t reach_above = 0;
};

// Takes no round trip for a page near the start, one near the end, and at most four for any other.
Anchor anchor_at_offset(uint64_t offset, uint64_t limit, const Slice& slice,
                        const store::Store& store, redis::Call& call);

}  // namespace riffle::remote
