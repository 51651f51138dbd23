#include "io/csv_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "io/csv_sample.h"
#include "model/text.h"

namespace riffle::io {
namespace {

using Rows = std::span<const SampleRow>;

[[noreturn]] void refuse_layout(uint64_t line, std::string_view cause) {
  throw Error(ErrorCode::invalid_request, fmt::format("line {}: {}", line, cause));
}

// The field that is called `header`, if need be in another letter case, or null.
const Field* field_for_header(std::string_view header, const Schema& schema) {
  if (header == kCreatedName) {
    return nullptr;
  }
  if (const std::optional<Column> column = schema.find(header)) {
    return &schema.field(*column);
  }
  const std::string folded_header = folded(header);
  for (Column column = 0; column < schema.created_column(); ++column) {
    if (folded(schema.field(column).name) == folded_header) {
      return &schema.field(column);
    }
  }
  return nullptr;
}

bool has_number(const SampleRow& row) {
  return std::ranges::any_of(row.cells, [](const std::string& cell) {
    return ungrouped_number(cell, DecimalMark::point) || ungrouped_number(cell, DecimalMark::comma);
  });
}

// The row that names most of the schema's fields.
const SampleRow& header_by_names(Rows rows, const Schema& schema) {
  constexpr size_t kMostRowsAbove = 32;
  const auto fields_named = [&](const SampleRow& row) {
    return std::ranges::count_if(
        row.cells, [&](const std::string& cell) { return field_for_header(cell, schema); });
  };
  rows = rows.first(std::min(rows.size(), kMostRowsAbove));
  const SampleRow& best = *std::ranges::max_element(rows, {}, fields_named);
  if (fields_named(best) == 0 && best.fault.empty()) {
    refuse_layout(best.line,
                  "the header names no field of the schema; see --delimiter, --header-line and "
                  "--column");
  }
  return best;
}

// The first row, unless it is narrower than the table and a row of names follows it.
const SampleRow& header_by_shape(const CsvSample& sample) {
  const Rows rows = sample.rows;
  const size_t extent = sample.usual_extent();
  const auto wide =
      std::ranges::find_if(rows, [&](const SampleRow& row) { return row.cells.size() >= extent; });
  if (wide == rows.begin() || !rows.front().fault.empty()) {
    return rows.front();
  }

  const SampleRow& above = *(wide - 1);
  const bool is_set_apart = wide->line > above.line + 1;
  const bool heads_numbers = above.cells.size() == 1 && std::any_of(wide, rows.end(), has_number);
  if (!has_number(*wide) && (is_set_apart || heads_numbers)) {
    return *wide;
  }
  if (rows.front().width >= extent) {
    return rows.front();
  }
  refuse_layout(wide->line,
                fmt::format("the row has {} cells, but line {} has {}; say which line is the "
                            "header with --header-line, or choose another --delimiter",
                            wide->cells.size(), rows.front().line, rows.front().width));
}

const SampleRow& find_header(const CsvSample& sample, const FileOptions& options,
                             const Schema* schema) {
  if (options.header_line) {
    const auto row = std::ranges::find(sample.rows, *options.header_line, &SampleRow::line);
    if (row == sample.rows.end()) {
      refuse_layout(*options.header_line, "there is no header here");
    }
    return *row;
  }
  const bool by_names = schema != nullptr && options.column_names.empty();
  return by_names ? header_by_names(sample.rows, *schema) : header_by_shape(sample);
}

void check_names(const CsvLayout& layout, Rows body) {
  std::map<std::string_view, size_t> seen;
  for (size_t index = 0; index < layout.headings.size(); ++index) {
    const std::string_view name = layout.headings[index].name;
    const auto is_filled = [&](const SampleRow& row) {
      return index < row.cells.size() && !row.cells[index].empty();
    };
    if (name.empty()) {
      const auto row = std::ranges::find_if(body, is_filled);
      if (row != body.end()) {
        refuse_layout(row->line, unnamed_column(index));
      }
      continue;
    }
    if (const auto [first, is_new] = seen.emplace(name, index); !is_new) {
      refuse_layout(layout.header_line,
                    fmt::format("the header repeats {} in columns {} and {}; rename one, as in "
                                "--column {}=NAME",
                                excerpt(name), first->second + 1, index + 1, index + 1));
    }
  }
}

// A file may lack a field, or have a column beyond the schema. Both at once suggest a misspelling.
void note_unmatched(const CsvLayout& layout, const Schema& schema, const Reporter& reporter) {
  const auto stray = std::ranges::find_if(layout.headings, [&](const CsvLayout::Heading& heading) {
    return !heading.name.empty() && !schema.find(heading.name);
  });
  if (stray == layout.headings.end()) {
    return;
  }
  for (Column column = schema.adds_id() ? 1 : 0; column < schema.created_column(); ++column) {
    const std::string& name = schema.field(column).name;
    if (std::ranges::count(layout.headings, name, &CsvLayout::Heading::name) == 0) {
      reporter.notice(
          fmt::format("no column fills the field {}, and the column {} is no field; "
                      "--column renames one",
                      excerpt(name), excerpt(stray->name)));
      return;
    }
  }
}

// The mark that the column's cells prove. Where no schema says that they are numbers, all must read
// as such and one must have a fraction, as "1,2" may be a list and "10.100.200.250" an address.
DecimalMark proven_mark(Rows body, size_t index, bool is_declared, char delimiter) {
  bool point = false;
  bool comma = false;
  for (const SampleRow& row : body) {
    if (index >= row.cells.size() || row.cells[index].empty()) {
      continue;
    }
    const std::string& cell = row.cells[index];
    const bool as_point = ungrouped_number(cell, DecimalMark::point).has_value();
    const bool as_comma = ungrouped_number(cell, DecimalMark::comma).has_value();
    if (!as_point && !as_comma && !is_declared) {
      return DecimalMark::unknown;
    }
    const auto has_fraction = [&](char mark) { return cell.find(mark) != std::string::npos; };
    point = point || (as_point && !as_comma && (is_declared || has_fraction('.')));
    comma = comma ||
            (as_comma && !as_point && (is_declared || (has_fraction(',') && delimiter != ',')));
  }
  if (point == comma) {
    return DecimalMark::unknown;
  }
  return point ? DecimalMark::point : DecimalMark::comma;
}

// Beside decimal commas, "1.234" may be a thousand and more, or it may be a version.
void refuse_doubtful_points(Rows body, size_t index, std::string_view commas_in) {
  for (const SampleRow& row : body) {
    const std::string_view cell = index < row.cells.size() ? row.cells[index] : std::string_view();
    if (cell.find('.') != std::string_view::npos && is_json_number(cell) &&
        ungrouped_number(cell, DecimalMark::comma)) {
      refuse_layout(row.line,
                    fmt::format("the point in {} may mark decimals or thousands, as {} has "
                                "decimal commas; choose with --decimal point or comma",
                                excerpt(cell), excerpt(commas_in)));
    }
  }
}

// One column's decimal commas settle the others only where a schema says that they are numbers.
void find_decimal_marks(CsvLayout& layout, Rows body, const Schema* schema,
                        const Reporter& reporter) {
  const CsvLayout::Heading* with_commas = nullptr;
  for (size_t index = 0; index < layout.headings.size(); ++index) {
    CsvLayout::Heading& heading = layout.headings[index];
    const Field* field = schema != nullptr ? field_for_header(heading.name, *schema) : nullptr;
    const bool is_declared = field != nullptr && !field->is_list &&
                             (field->type == Type::integer || field->type == Type::real);
    if (schema != nullptr && !is_declared) {
      continue;
    }
    heading.notation.decimal_mark = proven_mark(body, index, is_declared, layout.dialect.delimiter);
    if (heading.notation.decimal_mark == DecimalMark::comma) {
      with_commas = &heading;
      if (schema == nullptr) {
        reporter.notice(
            fmt::format("the commas in {} are read as decimal marks; --decimal point "
                        "keeps such cells as text",
                        excerpt(heading.name)));
      }
    }
  }
  for (size_t index = 0; with_commas != nullptr && index < layout.headings.size(); ++index) {
    DecimalMark& mark = layout.headings[index].notation.decimal_mark;
    if (mark == DecimalMark::unknown && schema != nullptr) {
      mark = DecimalMark::comma;
    } else if (mark == DecimalMark::unknown) {
      refuse_doubtful_points(body, index, with_commas->name);
    }
  }
}

// A title as wide as the table looks like a header, and the header then like a row of words.
bool looks_like_header(Rows body) {
  return body.size() > 1 && body.front().cells.size() > 1 && !has_number(body.front()) &&
         std::all_of(body.begin() + 1, body.end(), has_number);
}

}  // namespace

CsvLayout CsvLayout::find(std::string_view text, const FileOptions& options, const Schema* schema,
                          const Reporter& reporter) {
  const CsvSample sample = CsvSample::read(text, options.delimiter, options.quoting);
  CsvLayout layout{sample.dialect, 0, {}};
  Rows body = sample.rows;
  if (body.empty()) {
    return layout;
  }

  if (options.header_line != uint64_t{0}) {
    const SampleRow& header = find_header(sample, options, schema);
    if (!header.fault.empty()) {
      refuse_layout(header.line, header.fault);
    }
    if (&header != &body.front() && !options.header_line) {
      reporter.notice(fmt::format(
          "line {} is the header, and what is above it is skipped; --header-line names another",
          header.line));
    }
    if (schema == nullptr && has_number(header) && !options.header_line) {
      reporter.notice(fmt::format(
          "line {} is the header, though it has numbers; if it is data, pass --header-line 0",
          header.line));
    }
    body = body.subspan(&header - body.data() + 1);
    if (schema == nullptr && looks_like_header(body) && !options.header_line) {
      reporter.notice(fmt::format(
          "line {0} is the only row without a number; if it is the header, pass --header-line {0}",
          body.front().line));
    }
    layout.header_line = header.line;
    for (const std::string& name : header.cells) {
      layout.headings.push_back({name, {}});
    }
    layout.headings.resize(header.width);
  }
  for (const auto& [position, name] : options.column_names) {
    layout.headings.resize(std::max(layout.headings.size(), position));
    layout.headings[position - 1].name = name;
  }
  for (Heading& heading : layout.headings) {
    const Field* field = schema != nullptr ? field_for_header(heading.name, *schema) : nullptr;
    if (field != nullptr) {
      heading.name = field->name;
    }
    heading.notation = options.notation;
  }
  check_names(layout, body);
  if (schema != nullptr) {
    note_unmatched(layout, *schema, reporter);
  }
  if (options.notation.decimal_mark == DecimalMark::unknown) {
    find_decimal_marks(layout, body, schema, reporter);
  }
  return layout;
}

std::string unnamed_column(size_t index) {
  return fmt::format(
      "column {0} has a value, but its header is empty; name it with --column {0}=NAME, or "
      "choose another header with --header-line",
      index + 1);
}

}  // namespace riffle::io
