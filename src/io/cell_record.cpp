#include "io/cell_record.h"

#include <fmt/core.h>

#include <utility>

#include "model/text.h"

namespace riffle::io {

CellColumn::CellColumn(std::string_view name, const Schema& schema, Notation notation)
    : name(name), key(to_json_string(name) + ':'), notation(std::move(notation)) {
  const std::optional<Column> column = schema.find(name);
  if (column && *column != schema.created_column()) {
    field = &schema.field(*column);
  }
}

void CellRecord::add(const CellColumn& column, std::string_view cell) {
  const Field* field = column.field;
  const bool is_typed = field != nullptr && (field->is_list || !is_string(field->type));
  if (is_typed) {
    cell = trimmed(cell);
  }
  if (cell.empty()) {
    return;
  }
  json_ += json_.empty() ? '{' : ',';
  json_ += column.key;
  if (!is_typed) {
    append_quoted(json_, cell);
  } else if (field->is_list) {
    append_list(column, cell);
  } else {
    append_plain(column, cell);
  }
}

void CellRecord::finish(Place place, RecordSink& sink) {
  json_ += json_.empty() ? "{}" : "}";
  if (refusal_) {
    sink.refuse(std::move(place), std::move(*refusal_));
  } else {
    sink.add(std::move(place), json_);
  }
  json_.clear();
  refusal_.reset();
}

void CellRecord::append_list(const CellColumn& column, std::string_view cell) {
  if (cell.starts_with('[')) {
    try {
      // Checked here, or the rest of the cell could add members to the record.
      json_ += parser_.parse(cell, ErrorCode::invalid_record).source;
    } catch (const Error&) {
      refuse(column, cell, "starts like a JSON array but is not one");
    }
    return;
  }
  const std::string& separator = column.notation.list_separator;
  json_ += '[';
  while (!cell.empty()) {
    const size_t end = cell.find(separator);
    const std::string_view element = trimmed(cell.substr(0, end));
    cell.remove_prefix(end == std::string_view::npos ? cell.size() : end + separator.size());
    if (element.empty()) {
      continue;
    }
    if (json_.back() != '[') {
      json_ += ',';
    }
    append_plain(column, element);
  }
  json_ += ']';
}

void CellRecord::append_plain(const CellColumn& column, std::string_view cell) {
  const Type type = column.field->type;
  if (type == Type::integer || type == Type::real) {
    return append_number(column, cell);
  }
  if (type == Type::timestamp) {
    return append_time(column, cell);
  }
  const std::optional<bool> truth = type == Type::boolean ? spelled_boolean(cell) : std::nullopt;
  if (!truth) {
    return append_quoted(json_, cell);
  }
  json_ += *truth ? "true" : "false";
}

void CellRecord::append_number(const CellColumn& column, std::string_view cell) {
  const DecimalMark mark = column.notation.decimal_mark;
  if (mark != DecimalMark::comma && is_json_number(cell)) {
    json_ += cell;
  } else if (const std::optional<std::string> number = json_number(folded(cell), mark)) {
    json_ += *number;
  } else if (json_number(cell, DecimalMark::point) || json_number(cell, DecimalMark::comma)) {
    refuse(column, cell,
           mark == DecimalMark::unknown
               ? "needs its decimal mark named: pass --decimal point or --decimal comma"
               : "has another decimal mark than its column is read with; see --decimal");
  } else {
    append_quoted(json_, cell);
  }
}

void CellRecord::append_time(const CellColumn& column, std::string_view cell) {
  if (!with_year_first(cell, DateOrder::day_first)) {
    return append_quoted(json_, cell);
  }
  const std::optional<std::string> reordered = with_year_first(cell, column.notation.date_order);
  if (reordered) {
    return append_quoted(json_, *reordered);
  }
  refuse(column, cell,
         "needs the order of day and month: pass --date-order dmy or --date-order mdy");
}

void CellRecord::refuse(const CellColumn& column, std::string_view cell, std::string_view cause) {
  if (refusal_) {
    return;
  }
  refusal_ = fmt::format("{} in the field {} {}", excerpt(cell), excerpt(column.name), cause);
}

}  // namespace riffle::io
