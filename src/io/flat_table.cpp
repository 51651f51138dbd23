#include "io/flat_table.h"

#include <algorithm>

namespace riffle::io {

void FlatTable::ensure_column(const std::string& name) {
  const auto overlaps = [&](const std::string& column) {
    return column.starts_with(name + '.') || name.starts_with(column + '.');
  };
  if (std::ranges::any_of(columns_, overlaps)) {
    return;
  }
  path_ = name;
  column_for_path();
}

const std::vector<const Json*>& FlatTable::row(std::string_view record) {
  row_.assign(columns_.size(), nullptr);
  path_.clear();
  expected_ = 0;
  place_members(parser_.parse(record, ErrorCode::internal));
  return row_;
}

void FlatTable::place_members(const Json& object) {
  const size_t prefix_size = path_.size();
  for (const Json& member : object.children) {
    path_.resize(prefix_size);
    path_ += member.key;
    if (member.kind == JsonKind::object && !member.children.empty()) {
      path_ += '.';
      place_members(member);
    } else if (member.kind != JsonKind::null) {
      const size_t column = column_for_path();
      row_[column] = &member;
      expected_ = column + 1;
    }
  }
}

size_t FlatTable::column_for_path() {
  if (expected_ < columns_.size() && columns_[expected_] == path_) {
    return expected_;
  }
  const auto [entry, is_new] = positions_.try_emplace(path_, columns_.size());
  if (is_new) {
    columns_.push_back(path_);
    row_.push_back(nullptr);
  }
  return entry->second;
}

}  // namespace riffle::io
