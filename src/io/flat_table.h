#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/json.h"

namespace riffle::io {

// Lays records out as rows of a table, with a dotted column for each nested member.
class FlatTable {
 public:
  // In the order in which they were first met.
  const std::vector<std::string>& columns() const { return columns_; }

  // Adds a column unless it, or one nested in it or around it, is there.
  void ensure_column(const std::string& name);

  // The record's value for each column, after adding those that it needs. Null where it has none.
  // The result lives until the next call.
  const std::vector<const Json*>& row(std::string_view record);

 private:
  void place_members(const Json& object);
  size_t column_for_path();

  std::vector<std::string> columns_;
  std::map<std::string, size_t, std::less<>> positions_;
  size_t expected_ = 0;  // Records mostly repeat their members' order.
  JsonParser parser_;
  std::string path_;
  std::vector<const Json*> row_;
};

}  // namespace riffle::io
