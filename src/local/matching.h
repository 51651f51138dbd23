#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

#include "local/bitmap.h"
#include "local/segment.h"
#include "local/snapshot.h"
#include "query/filter.h"

namespace riffle::local {

using Deadline = std::chrono::steady_clock::time_point;

struct SegmentMatches {
  const Segment* segment;
  RowSet rows;  // Not empty.
};

// The rows of a snapshot that match a filter. The snapshot must outlive it.
struct Matches {
  const Snapshot* snapshot = nullptr;
  std::vector<SegmentMatches> segments;
  std::vector<const LooseRow*> loose;
  size_t total = 0;
};

// Throws `unavailable` if patterns take it past the deadline. `earlier` may hold the same filter's
// matches in an earlier snapshot, and then the segments of both are not searched again.
Matches find_matches(const Snapshot& snapshot, const Filter& filter, Deadline deadline,
                     const Matches* earlier = nullptr);

// The codes whose values lie in the range.
CodeRange codes_in(const Dictionary& dictionary, const InRange& range);

}  // namespace riffle::local
