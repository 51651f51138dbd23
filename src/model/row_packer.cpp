#include "model/row_packer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <set>

#include "model/limits.h"
#include "model/row.h"
#include "model/text.h"

namespace riffle {
namespace {

[[noreturn]] void refuse_value(const Field& field, std::string_view expected, const Json& value) {
  throw Error(ErrorCode::invalid_record,
              fmt::format("the field {} must be {}, not {}", excerpt(field.name), expected,
                          describe(value)));
}

}  // namespace

RowPacker::RowPacker(const Schema& schema) : schema_(schema), found_(schema.created_column()) {
  for (Column column = 0; column < found_.size(); ++column) {
    const std::string_view name = schema.field(column).name;
    roles_[name].column = column;
    for (size_t dot = name.find('.'); dot != std::string_view::npos;
         dot = name.find('.', dot + 1)) {
      roles_[name.substr(0, dot)].is_parent = true;
    }
  }
}

std::string_view RowPacker::pack(std::string_view json, int64_t created) {
  pack_declared(parser_.parse(json, ErrorCode::invalid_record));
  append_created(row_, created);
  return row_;
}

std::string_view RowPacker::pack_declared(const Json& record) {
  collect(record);
  if (found_[kIdColumn].empty()) {
    throw Error(ErrorCode::invalid_record,
                fmt::format("the record has no id: its field {} is absent",
                            excerpt(schema_.field(kIdColumn).name)));
  }
  row_.assign(1, kRowStart);
  for (Column column = 0; column < found_.size(); ++column) {
    append_cell(column);
  }
  return row_;
}

void RowPacker::append_created(std::string& row, int64_t created) {
  row += kValueStart;
  append_integer(row, created);
  row += kColumnEnd;
}

std::string RowPacker::spelling(std::string_view json, Column column, std::string_view value) {
  collect(parser_.parse(json, ErrorCode::data_loss));
  for (const Json* candidate : found_[column]) {
    if (folded(candidate->text) == value) {
      return std::string(candidate->text);
    }
  }
  throw Error(ErrorCode::data_loss, "a record does not hold the value that its row does");
}

void RowPacker::collect(const Json& record) {
  if (record.kind != JsonKind::object) {
    throw Error(ErrorCode::invalid_record,
                "a record must be a JSON object, not " + describe(record));
  }
  for (std::vector<const Json*>& values : found_) {
    values.clear();
  }
  collect_members(record, "", false);
}

// A dotted name matches nested members, and equally a member whose own name has the dots.
// JSON readers keep the last of two members of one name, so this goes backwards and skips repeats.
void RowPacker::collect_members(const Json& object, std::string_view stem, bool in_array) {
  std::bitset<limits::kFields + 1> seen_fields;
  std::set<std::string_view> seen_parents;
  std::string joined;
  for (auto member = object.children.rbegin(); member != object.children.rend(); ++member) {
    const std::string_view path =
        stem.empty() ? member->key : std::string_view(joined.assign(stem).append(member->key));
    const auto found = roles_.find(path);
    if (found == roles_.end()) {
      continue;
    }
    const Role& role = found->second;
    if (role.column && !seen_fields[*role.column]) {
      seen_fields.set(*role.column);
      collect_field(*role.column, *member, in_array);
    }
    if (role.is_parent && seen_parents.insert(member->key).second) {
      collect_nested(*member, std::string(path) + '.', in_array);
    }
  }
}

void RowPacker::collect_nested(const Json& value, std::string_view stem, bool in_array) {
  if (value.kind == JsonKind::object) {
    return collect_members(value, stem, in_array);
  }
  for (const Json& element : value.children) {
    collect_nested(element, stem, true);
  }
}

void RowPacker::collect_field(Column column, const Json& value, bool in_array) {
  const bool is_array = value.kind == JsonKind::array;
  if (value.kind == JsonKind::null || (is_array && value.children.empty())) {
    return;
  }

  const Field& field = schema_.field(column);
  std::vector<const Json*>& values = found_[column];
  if (field.is_list && is_array) {
    for (const Json& element : value.children) {
      if (element.kind != JsonKind::null) {
        values.push_back(&element);
      }
    }
    return;
  }
  if (field.is_list && !in_array) {
    refuse_value(field, "a list", value);
  }
  if (!field.is_list && (in_array || !values.empty())) {
    throw Error(ErrorCode::invalid_record,
                fmt::format("the field {} is not a list, but {} is one of several values for it",
                            excerpt(field.name), describe(value)));
  }
  values.push_back(&value);
}

void RowPacker::append_cell(Column column) {
  const Field& field = schema_.field(column);
  const std::vector<const Json*>& values = found_[column];
  if (values.size() == 1) {
    append_scalar(row_, field, *values.front());
  } else {
    list_.assign(values.size(), "");
    for (size_t i = 0; i < values.size(); ++i) {
      append_scalar(list_[i], field, *values[i]);
    }
    std::sort(list_.begin(), list_.end());
    list_.erase(std::unique(list_.begin(), list_.end()), list_.end());
    for (const std::string& value : list_) {
      row_ += value;
    }
  }
  row_ += kColumnEnd;
}

void RowPacker::append_scalar(std::string& out, const Field& field, const Json& value) const {
  if (value.kind == JsonKind::string && value.text.size() > limits::kIndexedStringBytes) {
    throw Error(ErrorCode::limit_exceeded,
                fmt::format("the field {} holds {} bytes, over the limit of 64 KiB for an indexed "
                            "string",
                            excerpt(field.name), value.text.size()));
  }
  out += kValueStart;
  if (!append_value(out, field.type, {value.kind, value.text}, schema_.time_zone())) {
    refuse_value(field, expected_form(field.type), value);
  }
}

}  // namespace riffle
