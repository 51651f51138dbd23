#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sql/connection.h"

namespace riffle::io {

// What a database says of one of its tables or views.
struct SqlTable {
  struct Column {
    std::string name;
    std::string quoted;    // As it stands in a statement.
    sql::ColumnType type;  // Of an array, that of its elements.
    bool is_array = false;
  };

  // `name` is TABLE or SCHEMA.TABLE, in its exact letter case.
  SqlTable(sql::Connection& connection, std::string_view name);

  // Gives the columns in order, and arrays as JSON.
  std::string select_all() const;

  std::string quoted;
  std::vector<Column> columns;
  std::vector<std::string> primary_key;
};

}  // namespace riffle::io
