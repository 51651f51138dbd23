#include "local/segment_builder.h"

#include <atomic>
#include <future>
#include <memory>
#include <optional>
#include <utility>

#include "local/coder.h"
#include "local/stopped.h"

namespace riffle::local {
namespace {

void append_to_cell(Bytes& cells, std::string_view value) {
  cells += kValueStart;
  cells += value;
}

// Frees the cells.
CodedValues encode_cells(Bytes& cells) {
  Coder coder;
  for (std::string_view rest = cells; !rest.empty();) {
    const size_t end = rest.find(kColumnEnd);
    for (const std::string_view value : Cell(rest.substr(0, end))) {
      coder.add(value);
    }
    coder.end_row();
    rest.remove_prefix(end + 1);
  }
  CodedValues values = std::move(coder).finish();
  Bytes().swap(cells);
  return values;
}

// For each row number, which of the added rows has it.
Array<uint32_t> sources_in_id_order(const CodedValues& ids) {
  Array<uint32_t> sources(ids.dictionary.size());
  for (uint32_t added = 0; added < ids.lists.rows(); ++added) {
    sources[ids.lists.codes[added]] = added;
  }
  return sources;
}

CodeLists rearranged(const CodeLists& lists, std::span<const uint32_t> sources) {
  CodeLists result;
  result.starts.reserve(sources.size() + 1);
  result.codes.reserve(lists.codes.size());
  for (const uint32_t source : sources) {
    for (const Code code : lists[source]) {
      result.codes.push_back(code);
    }
    result.starts.push_back(result.codes.size());
  }
  return result;
}

}  // namespace

SegmentBuilder::SegmentBuilder(const Schema& schema)
    : schema_(schema), cells_(schema.fields().size()) {}

void SegmentBuilder::add_row(const Row& row) {
  for (Column column = 0; column < cells_.size(); ++column) {
    for (const std::string_view value : row[column]) {
      append_to_cell(cells_[column], value);
    }
    cells_[column] += kColumnEnd;
  }
}

void SegmentBuilder::add_record(std::string_view json) {
  if (json_.size() >= Records::kMaxBytes) {
    drop_records();
  }
  if (keeps_records_) {
    places_.push_back(Records::place(json_.size(), json.size()));
    json_ += json;
  }
}

void SegmentBuilder::add_segment(const Segment& segment, const std::stop_token& stop) {
  const Columns& columns = *segment.columns;
  const std::vector<RowNumber> rows = segment.copy_live().list(segment.live_rows);
  for (Column column = 0; column < cells_.size(); ++column) {
    throw_if_stopped(stop);
    const ColumnIndex& index = columns[column];
    for (const RowNumber& row : rows) {
      index.for_each_code({&row, 1}, [&](RowNumber, Code code) {
        append_to_cell(cells_[column], index.dictionary()[code]);
      });
      cells_[column] += kColumnEnd;
    }
  }
  if (!segment.records) {
    drop_records();
    return;
  }
  for (const RowNumber row : rows) {
    add_record((*segment.records)[row]);
  }
}

void SegmentBuilder::drop_records() {
  keeps_records_ = false;
  Bytes().swap(json_);
  Array<uint64_t>().swap(places_);
}

size_t SegmentBuilder::row_bytes() const {
  size_t bytes = 0;
  for (const Bytes& cells : cells_) {
    bytes += cells.size();
  }
  return bytes;
}

std::vector<ColumnIndex> SegmentBuilder::index_columns(CodedValues ids,
                                                       std::span<const uint32_t> sources,
                                                       const std::stop_token& stop,
                                                       size_t threads) {
  std::vector<std::optional<ColumnIndex>> built(cells_.size());
  const auto index = [&](Column column, CodedValues values) {
    throw_if_stopped(stop);
    values.lists = rearranged(values.lists, sources);
    built[column].emplace(schema_.field(column), std::move(values), stop);
  };
  std::atomic<Column> next = kIdColumn + 1;
  const auto work = [&] {
    for (Column column = next++; column < cells_.size(); column = next++) {
      index(column, encode_cells(cells_[column]));
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < threads) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  index(kIdColumn, std::move(ids));
  work();
  for (std::future<void>& helper : helpers) {
    helper.get();
  }

  std::vector<ColumnIndex> columns;
  columns.reserve(built.size());
  for (std::optional<ColumnIndex>& column : built) {
    columns.push_back(std::move(*column));
  }
  return columns;
}

Segment SegmentBuilder::finish(const std::stop_token& stop, size_t threads) && {
  CodedValues ids = encode_cells(cells_[kIdColumn]);
  const Array<uint32_t> sources = sources_in_id_order(ids);
  Segment segment;
  segment.columns =
      std::make_shared<const Columns>(index_columns(std::move(ids), sources, stop, threads));
  segment.live_rows = sources.size();
  if (keeps_records_) {
    Array<uint64_t> places(sources.size());
    for (size_t row = 0; row < sources.size(); ++row) {
      places[row] = places_[sources[row]];
    }
    segment.records = std::make_shared<const Records>(std::move(json_), places);
  }
  return segment;
}

}  // namespace riffle::local
