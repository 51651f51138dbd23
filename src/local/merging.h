#pragma once

// Which rows to index together, and when. Segments shrink steeply from one to the next, so a query
// meets only a few. Sealing and merging never pick the same segment, so they can run side by side.

#include <chrono>
#include <cstddef>
#include <optional>
#include <stop_token>

#include "local/snapshot.h"
#include "model/schema.h"

namespace riffle::local {

// Every query tests loose rows one by one.
inline constexpr size_t kMaxLooseRows = 48;

// The loose rows and the small segments, if those rows have grown too many. Quick to merge.
std::optional<Snapshot> choose_rows_to_seal(const Snapshot& snapshot);

// Larger segments, if some are too alike in size or hold too many deleted rows. The longer it has
// been `idle`, without a write, the more is worth merging.
std::optional<Snapshot> choose_segments_to_merge(const Snapshot& snapshot,
                                                 std::chrono::nanoseconds idle);

// Throws Stopped.
Segment merge(const Snapshot& sources, const Schema& schema, const std::stop_token& stop);

}  // namespace riffle::local
