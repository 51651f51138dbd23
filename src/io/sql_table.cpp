#include "io/sql_table.h"

#include <fmt/core.h>

#include <algorithm>

namespace riffle::io {
namespace {

constexpr std::string_view kPostgresKeyColumns =
    "SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid"
    " AND attnum = ANY (conkey) WHERE conrelid = CAST(? AS regclass) AND contype = 'p'";

constexpr std::string_view kPostgresArrayColumns =
    "SELECT attname FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid"
    " WHERE attrelid = CAST(? AS regclass) AND typcategory = 'A'";

constexpr size_t kColumnNameInShowKeys = 4;

std::string quote_table(sql::Dialect dialect, std::string_view name) {
  const size_t dot = name.find('.');
  if (dot == std::string_view::npos) {
    return sql::quote_name(dialect, name);
  }
  return sql::quote_name(dialect, name.substr(0, dot)) + '.' +
         sql::quote_name(dialect, name.substr(dot + 1));
}

std::vector<std::string> cells_in_column(const std::unique_ptr<sql::Rows>& rows, size_t column) {
  std::vector<std::string> cells;
  while (rows->next()) {
    cells.emplace_back(rows->cell(column).value_or(""));
  }
  return cells;
}

std::vector<sql::Column> columns_of(sql::Connection& connection, std::string_view expression,
                                    std::string_view table) {
  const auto rows = connection.query(fmt::format("SELECT {} FROM {} LIMIT 0", expression, table));
  while (rows->next()) {
  }
  return rows->columns();
}

}  // namespace

SqlTable::SqlTable(sql::Connection& connection, std::string_view name)
    : quoted(quote_table(connection.dialect(), name)) {
  for (const sql::Column& column : columns_of(connection, "*", quoted)) {
    columns.push_back(
        {column.name, sql::quote_name(connection.dialect(), column.name), column.type});
  }
  if (connection.dialect() == sql::Dialect::mysql) {
    const std::string keys = fmt::format("SHOW KEYS FROM {} WHERE Key_name = 'PRIMARY'", quoted);
    primary_key = cells_in_column(connection.query(keys), kColumnNameInShowKeys);
    return;
  }
  const sql::Parameters table = {sql::Text{quoted}};
  primary_key = cells_in_column(connection.query(kPostgresKeyColumns, table), 0);
  const auto arrays = cells_in_column(connection.query(kPostgresArrayColumns, table), 0);
  for (Column& column : columns) {
    column.is_array = std::ranges::count(arrays, column.name) > 0;
    if (column.is_array) {
      column.type = columns_of(connection, column.quoted + "[1]", quoted)[0].type;
    }
  }
}

std::string SqlTable::select_all() const {
  std::string list;
  for (const Column& column : columns) {
    list += list.empty() ? "" : ", ";
    list += column.is_array ? fmt::format("to_json({})", column.quoted) : column.quoted;
  }
  return fmt::format("SELECT {} FROM {}", list, quoted);
}

}  // namespace riffle::io
