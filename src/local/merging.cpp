#include "local/merging.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "local/segment_builder.h"

namespace riffle::local {
namespace {

constexpr size_t kSmallSegmentRows = 1024;
constexpr size_t kSizeRatio = 16;

// Many times what indexing a row takes, so that rare writes cannot keep a core busy.
constexpr std::chrono::microseconds kIdleTimePerRow{50};

bool is_small(const Segment& segment) {
  return segment.columns->rows() <= kSmallSegmentRows;
}

}  // namespace

std::optional<Snapshot> choose_rows_to_seal(const Snapshot& snapshot) {
  if (snapshot.loose.size() <= kMaxLooseRows) {
    return std::nullopt;
  }
  Snapshot sources;
  std::ranges::copy_if(snapshot.segments, std::back_inserter(sources.segments), is_small);
  sources.loose = snapshot.loose;
  return sources;
}

std::optional<Snapshot> choose_segments_to_merge(const Snapshot& snapshot,
                                                 std::chrono::nanoseconds idle) {
  std::optional<Snapshot> chosen;
  Snapshot smallest;
  size_t smaller_rows = 0;
  const std::vector<Segment> ascending(snapshot.segments.rbegin(), snapshot.segments.rend());
  for (const Segment& segment : ascending) {
    if (is_small(segment)) {
      continue;
    }
    smallest.segments.push_back(segment);
    const size_t rows = segment.columns->rows();
    const size_t deleted_rows = rows - segment.live_rows;
    const bool is_overdue = smaller_rows * kSizeRatio >= rows || deleted_rows * 4 >= rows;
    const bool is_affordable = static_cast<size_t>(idle / kIdleTimePerRow) >= rows;
    if (is_overdue || (is_affordable && smaller_rows + deleted_rows > 0)) {
      chosen = smallest;
    }
    smaller_rows += segment.live_rows;
  }
  return chosen;
}

Segment merge(const Snapshot& sources, const Schema& schema, const std::stop_token& stop) {
  SegmentBuilder builder(schema);
  for (const Segment& segment : sources.segments) {
    builder.add_segment(segment, stop);
  }
  for (const auto& loose : sources.loose) {
    builder.add_row(loose->row());
    builder.add_record(loose->json());
  }
  return std::move(builder).finish(stop);
}

}  // namespace riffle::local
