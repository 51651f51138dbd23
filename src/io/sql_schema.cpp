#include "io/sql_schema.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/limits.h"
#include "model/text.h"

namespace riffle::io {
namespace {

using sql::ColumnType;

// How a column is declared: as `usual`, unless a row meets `exception`.
struct Declaration {
  std::optional<Type> usual{};
  std::string exception{};
  std::optional<Type> fallback{};
  std::string_view reason{};
};

Declaration declaration_of(const SqlTable::Column& column, sql::Dialect dialect) {
  const std::string& name = column.quoted;
  switch (column.type) {
    case ColumnType::boolean:
      return {Type::boolean, dialect == sql::Dialect::mysql ? name + " NOT IN (0, 1)" : "",
              Type::integer, "holds more than 0 and 1, so it is an int"};
    case ColumnType::integer:
      return {Type::integer};
    case ColumnType::big_integer:
      return {Type::integer, fmt::format("{} NOT BETWEEN {} AND {}", name, INT64_MIN, INT64_MAX),
              Type::keyword, "holds numbers that are too large for an int, so it is a keyword"};
    case ColumnType::decimal:
    case ColumnType::floating:
      return {Type::real};
    case ColumnType::date:
    case ColumnType::datetime:
    case ColumnType::instant:
      return {Type::timestamp};
    case ColumnType::text:
      return {Type::text,
              fmt::format("OCTET_LENGTH(CONCAT({})) > {}", name, limits::kIndexedStringBytes),
              std::nullopt, "holds text of over 64 KiB, so it is stored but cannot be filtered on"};
    case ColumnType::json:
    case ColumnType::bytes:
      break;
  }
  return {};
}

// Reads the table once, inside the database.
std::vector<std::optional<Type>> field_types(sql::Connection& connection, const SqlTable& table,
                                             const Reporter& reporter) {
  std::vector<Declaration> declarations;
  std::string questions;
  for (const SqlTable::Column& column : table.columns) {
    Declaration& declared = declarations.emplace_back(declaration_of(column, connection.dialect()));
    if (column.is_array) {
      declared.exception.clear();
    }
    if (declared.exception.empty()) {
      continue;
    }
    questions += fmt::format("{}COUNT(CASE WHEN {} THEN 1 END)", questions.empty() ? "" : ", ",
                             declared.exception);
  }
  std::vector<int64_t> counts;
  if (!questions.empty()) {
    const auto rows = connection.query(fmt::format("SELECT {} FROM {}", questions, table.quoted));
    while (rows->next()) {
      for (size_t i = 0; i < rows->columns().size(); ++i) {
        counts.push_back(rows->integer(i));
      }
    }
  }
  std::vector<std::optional<Type>> types;
  for (size_t asked = 0; const Declaration& declared : declarations) {
    const bool is_usual = declared.exception.empty() || counts.at(asked++) == 0;
    if (!is_usual) {
      reporter.notice(fmt::format("the column {} {}", excerpt(table.columns[types.size()].name),
                                  declared.reason));
    }
    types.push_back(is_usual ? declared.usual : declared.fallback);
  }
  return types;
}

void require_fit_id(sql::Connection& connection, const SqlTable& table, const std::string& id) {
  const auto refuse = [&](std::string_view flaw) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("{} cannot be the id: {}", excerpt(id), flaw));
  };
  const auto column = std::ranges::find(table.columns, id, &SqlTable::Column::name);
  if (column == table.columns.end()) {
    refuse("the table has no such column");
  }
  if (column->is_array || column->type == ColumnType::json) {
    refuse("it is no plain value");
  }
  if (table.primary_key == std::vector{id}) {
    return;
  }

  // MySQL's collations take "a" and "A" for the same.
  const std::string value = connection.dialect() == sql::Dialect::mysql
                                ? fmt::format("CAST({} AS BINARY)", column->quoted)
                                : column->quoted;
  const auto rows = connection.query(
      fmt::format("SELECT COUNT(*) - COUNT(DISTINCT {}) FROM {}", value, table.quoted));
  while (rows->next()) {
    if (rows->integer(0) > 0) {
      refuse("it is NULL or the same in some rows");
    }
  }
}

bool can_name_field(std::string_view name) {
  return name != kCreatedName && name != kAddedIdName && name.find('`') == std::string_view::npos;
}

}  // namespace

std::string infer_sql_schema(sql::Connection& connection, const SqlTable& table,
                             std::optional<std::string> id, const Reporter& reporter) {
  if (!id && table.primary_key.size() == 1) {
    id = table.primary_key.front();
  }
  if (id) {
    require_fit_id(connection, table, *id);
  } else {
    reporter.notice(
        "the table has no primary key of one column, so each record gets an _id; import it again "
        "only with --replace, or name a column with --id");
  }
  const std::vector<std::optional<Type>> types = field_types(connection, table, reporter);

  std::string json;
  ObjectWriter schema(json);
  if (id) {
    append_quoted(schema.member("id"), *id);
  }
  ObjectWriter fields(schema.member("fields"));
  size_t room = limits::kFields - (id ? 1 : 0);
  for (size_t index = 0; index < types.size(); ++index) {
    const SqlTable::Column& column = table.columns[index];
    std::optional<Type> type = types[index];
    if (column.name == id) {
      type = type == Type::integer ? Type::integer : Type::keyword;
    } else if (!type) {
      continue;
    } else if (room == 0 || !can_name_field(column.name)) {
      reporter.notice(
          fmt::format("the column {} is stored but cannot be filtered on: {}", excerpt(column.name),
                      room == 0 ? "a schema has no more room" : "no field can have its name"));
      continue;
    } else {
      --room;
    }
    fields.member(column.name) +=
        fmt::format("\"{}{}\"", to_string(*type), column.is_array ? "[]" : "");
  }
  fields.close();
  schema.close();
  return json;
}

}  // namespace riffle::io
