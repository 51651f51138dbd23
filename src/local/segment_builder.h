#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "local/memory.h"
#include "local/segment.h"
#include "model/row.h"
#include "model/schema.h"

namespace riffle::local {

// Gathers rows in any order, and indexes them. Of rows with one id, the last wins.
class SegmentBuilder {
 public:
  explicit SegmentBuilder(const Schema& schema);

  // Records are added in the order of their rows, but need not keep step with them.
  void add_row(const Row& row);
  void add_record(std::string_view json);

  // Adds the live rows, with their records. Throws Stopped.
  void add_segment(const Segment& segment, const std::stop_token& stop);

  // The segment will have no records, and those added later are ignored.
  void drop_records();
  bool keeps_records() const { return keeps_records_; }

  size_t row_bytes() const;
  size_t record_bytes() const { return json_.size(); }

  // Indexes up to `threads` columns at a time. Throws Stopped.
  Segment finish(const std::stop_token& stop, size_t threads = 1) &&;

 private:
  std::vector<ColumnIndex> index_columns(CodedValues ids, std::span<const uint32_t> sources,
                                         const std::stop_token& stop, size_t threads);

  const Schema& schema_;
  std::vector<Bytes> cells_;  // By column: its cells as a packed row has them, end to end.
  bool keeps_records_ = true;
  Bytes json_;
  Array<uint64_t> places_;
};

}  // namespace riffle::local
