#include "archive/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace riffle::archive {
namespace {

constexpr size_t kLongestNumber = 11;

std::string short_bytes(sql::Dialect dialect, size_t longest) {
  return dialect == sql::Dialect::postgres ? "BYTEA" : fmt::format("VARBINARY({})", longest);
}

std::string long_bytes(sql::Dialect dialect) {
  return dialect == sql::Dialect::postgres ? "BYTEA" : "MEDIUMBLOB";
}

bool can_be_long(const Schema& schema, Column column) {
  return column != kIdColumn && is_string(schema.field(column).type);
}

}  // namespace

bool fits_tables(const Schema& schema, const Row& row) {
  for (Column column = 0; column < schema.fields().size(); ++column) {
    for (const std::string_view value : row[column]) {
      if (value.size() > (column == kIdColumn ? kLongestId : kLongestValue)) {
        return false;
      }
    }
  }
  return true;
}

bool is_always_present(const Schema& schema, Column column) {
  return column == kIdColumn || column == schema.created_column() ||
         column == schema.archive()->column;
}

std::string table_prefix(std::string_view epoch) {
  return fmt::format("riffle_{}_", epoch);
}

Tables::Tables(sql::Dialect dialect, std::string_view epoch, store::Generation generation)
    : dialect_(dialect), prefix_(table_prefix(epoch)), generation_(std::move(generation)) {}

bool Tables::has_head(Column column) const {
  return can_be_long(schema(), column) && !schema().field(column).is_list &&
         std::ranges::any_of(schema().views(), [column](const View& view) {
           return std::ranges::count(view.by, column) != 0;
         });
}

// MySQL has no NULLS LAST, and takes NULL for the least value.
std::string Tables::ordering(SortKey key, bool backwards) const {
  const bool needs_test = dialect_ == sql::Dialect::mysql && !key.descending &&
                          !is_always_present(schema(), key.column);
  const std::string test = fmt::format("c{} IS NULL{}, ", key.column, backwards ? " DESC" : "");
  return (needs_test ? test : "") + index_key(key, backwards);
}

void Tables::create(sql::Connection& connection) const {
  const bool is_mysql = dialect_ == sql::Dialect::mysql;
  const auto create_table = [&](const std::string& table, const std::string& members) {
    connection.execute(fmt::format("CREATE TABLE IF NOT EXISTS {} ({}){}", table, members,
                                   is_mysql ? " ENGINE=InnoDB ROW_FORMAT=DYNAMIC" : ""));
  };
  create_table(moves(),
               "shard INT NOT NULL, stamp BIGINT NOT NULL, records BIGINT NOT NULL, "
               "newest BIGINT NOT NULL, highest_id BIGINT NOT NULL, PRIMARY KEY (shard, stamp)");
  create_table(lists(), fmt::format("id {} NOT NULL, born BIGINT NOT NULL, field INT NOT NULL, "
                                    "place INT NOT NULL, value {} NOT NULL, "
                                    "PRIMARY KEY (id, born, field, place)",
                                    type_of(kIdColumn), long_bytes(dialect_)));

  std::string members =
      "shard INT NOT NULL, born BIGINT NOT NULL, died BIGINT NOT NULL, version BIGINT NOT NULL";
  for (Column column = 0; column < schema().fields().size(); ++column) {
    if (schema().field(column).is_list) {
      continue;
    }
    members += fmt::format(", c{} {}{}", column, type_of(column),
                           is_always_present(schema(), column) ? " NOT NULL" : "");
    if (has_head(column)) {
      members += fmt::format(", h{} {}", column, short_bytes(dialect_, kHeadBytes));
    }
  }
  members += fmt::format(", record {} NOT NULL, PRIMARY KEY (c0, born)", long_bytes(dialect_));

  std::set<std::string> indexes = {
      "shard, died, born", index_for({{}, {{schema().archive()->column, true}, {0, true}}})};
  for (const View& view : schema().views()) {
    indexes.insert(index_for(view));
  }
  indexes.erase("");

  // MySQL has no CREATE INDEX IF NOT EXISTS, and PostgreSQL no indexes in CREATE TABLE.
  if (is_mysql) {
    for (const std::string& keys : indexes) {
      members += fmt::format(", INDEX ({})", keys);
    }
    return create_table(records(), members);
  }
  create_table(records(), members);
  for (size_t number = 0; const std::string& keys : indexes) {
    connection.execute(fmt::format("CREATE INDEX IF NOT EXISTS {} ON {} ({})",
                                   name(fmt::format("index{}", number++)), records(), keys));
  }
}

std::string Tables::name(std::string_view role) const {
  return sql::quote_name(dialect_, fmt::format("{}{}_{}", prefix_, generation_.number, role));
}

std::string Tables::type_of(Column column) const {
  if (can_be_long(schema(), column)) {
    return long_bytes(dialect_);
  }
  return short_bytes(dialect_,
                     is_string(schema().field(column).type) ? kLongestId : kLongestNumber);
}

std::string Tables::index_key(SortKey key, bool backwards) const {
  const bool says_nulls =
      dialect_ == sql::Dialect::postgres && !is_always_present(schema(), key.column);
  const std::string_view nulls = backwards ? " NULLS FIRST" : " NULLS LAST";
  return fmt::format("c{}{}{}", key.column, key.descending != backwards ? " DESC" : "",
                     says_nulls ? nulls : "");
}

// As much of the view as an index can hold, or nothing. It ends with what else a count or a skip
// over an offset reads, so that neither visits the table.
std::string Tables::index_for(const View& view) const {
  constexpr size_t kMostKeys = 14;  // MySQL takes 16.
  std::string keys;
  std::set<Column> taken;
  const auto take = [&](Column column, const std::string& key) {
    if (taken.size() < kMostKeys && taken.insert(column).second) {
      keys += key + ", ";
    }
  };
  for (const Column column : view.by) {
    if (schema().field(column).is_list) {
      continue;
    }
    take(column, fmt::format("{}{}", has_head(column) ? 'h' : 'c', column));
  }
  for (const SortKey key : view.sort) {
    if (can_be_long(schema(), key.column)) {
      break;
    }
    take(key.column, index_key(key, false));
  }
  return keys.empty() ? keys : keys + "died, born";
}

}  // namespace riffle::archive
