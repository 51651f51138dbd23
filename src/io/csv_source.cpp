#include "io/csv_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "io/cell_record.h"
#include "io/inference.h"
#include "model/text.h"

namespace riffle::io {
namespace {

// A row of another width has lost or gained a delimiter, so its cells may be in the wrong columns.
std::optional<std::string> misfit(const CsvRow& row, const CsvLayout& layout) {
  if (!row.fault.empty()) {
    return std::string(row.fault);
  }
  const size_t columns = layout.headings.size();
  for (size_t index = 0; index < std::max(columns, row.cells.size()); ++index) {
    const bool is_named = index < columns && !layout.headings[index].name.empty();
    const bool has_cell = index < row.cells.size();
    if (is_named ? has_cell : !has_cell || trimmed(row.cells[index]).empty()) {
      continue;
    }
    if (has_cell && (index < columns || layout.header_line == 0)) {
      return unnamed_column(index);
    }
    return fmt::format("the row has {} cell{}, but the header has {}", row.cells.size(),
                       row.cells.size() == 1 ? "" : "s", columns);
  }
  return std::nullopt;
}

}  // namespace

std::string CsvSource::infer_schema(const std::optional<std::string>& id) {
  layout_ = CsvLayout::find(text_.sample(), options_, nullptr, reporter_);
  const std::vector<CsvLayout::Heading>& headings = layout_->headings;
  Inference inference(id);
  const auto accept = [&](const CsvRow& row) {
    for (size_t index = 0; index < headings.size(); ++index) {
      const CsvLayout::Heading& heading = headings[index];
      if (heading.name.empty()) {
        continue;
      }
      inference.add_cell(heading.name, row.cells[index], heading.notation);
    }
    inference.end_record();
  };
  read_rows(TextReader::Pass::first_of_two, accept,
            [&](const Place& place, const std::string& cause) { inference.skip(place, cause); });
  return inference.schema(reporter_);
}

void CsvSource::read(const Schema& schema, RecordSink& sink) {
  if (!layout_) {
    layout_ = CsvLayout::find(text_.sample(), options_, &schema, reporter_);
  }
  std::vector<CellColumn> columns;
  for (const CsvLayout::Heading& heading : layout_->headings) {
    columns.emplace_back(heading.name, schema, heading.notation);
  }
  CellRecord record;
  const auto accept = [&](const CsvRow& row) {
    for (size_t index = 0; index < columns.size(); ++index) {
      if (!columns[index].name.empty()) {
        record.add(columns[index], row.cells[index]);
      }
    }
    record.finish({row.line}, sink);
  };
  read_rows(TextReader::Pass::last, accept, [&](Place place, std::string cause) {
    sink.refuse(std::move(place), std::move(cause));
  });
}

void CsvSource::read_rows(TextReader::Pass pass, const CsvParser::Handler& accept,
                          const Refuser& refuse) {
  CsvParser parser(layout_->dialect, [&](const CsvRow& row) {
    if (row.line <= layout_->header_line) {
      return;
    }
    if (std::optional<std::string> cause = misfit(row, *layout_)) {
      refuse({row.line}, std::move(*cause));
    } else {
      accept(row);
    }
  });
  text_.read(pass, [&](std::string_view block) { parser.feed(block); });
  parser.finish();
}

}  // namespace riffle::io
