#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "local/segment.h"
#include "model/row.h"
#include "model/schema.h"

namespace riffle::local {

// A changed row that is in no segment yet. Immutable, so threads can share it.
class LooseRow {
 public:
  LooseRow(const Schema& schema, std::string_view packed, std::string_view json);
  LooseRow(const LooseRow&) = delete;
  LooseRow& operator=(const LooseRow&) = delete;

  const Row& row() const { return row_; }
  std::string_view id() const { return id_; }
  std::string_view json() const { return json_; }

 private:
  std::string packed_;
  std::string json_;
  Row row_;
  std::string_view id_;
};

// An id to its new row, or to null if it was deleted.
using Changes = boost::unordered_flat_map<std::string, std::shared_ptr<const LooseRow>>;

// Each record of a collection once, as a live row of a segment or as a loose row. A copy shares
// them all, and changing it leaves the original as it was.
struct Snapshot {
  std::vector<Segment> segments;  // The largest first.
  std::vector<std::shared_ptr<const LooseRow>> loose;

  void apply(const Changes& changes);
  void add(Segment segment);

  // Replaces `sources`, a part of an earlier snapshot, by the segment that was built from them.
  // Their rows that have left this snapshot since then stay out of it.
  void replace(const Snapshot& sources, Segment merged);

  // Drops the records of the largest segments as needed, and returns whether that was enough.
  bool fit_within(size_t budget_bytes);

  size_t memory_bytes() const;
};

}  // namespace riffle::local
