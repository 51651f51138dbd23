#pragma once

// A collection has a table of moves (history.h), and for each generation two more:
//
//   records  shard, born, died, version, record, and for each field that is no list a column c<N>
//   lists    id, born, field, place, value: one row for each element of a list
//
// Columns hold values (model/value.h) as bytes, so comparisons are Riffle's own under any
// collation. No name in the database comes from a user. `born` and `died` are the stamps of the
// moves that brought the record and took it away; `died` is 0 until then, and nothing else in a row
// changes.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/row.h"
#include "model/schema.h"
#include "sql/connection.h"
#include "store/definition.h"

namespace riffle::archive {

// A long string cannot be indexed, so a view's `by` field has its start in a column h<N> too.
inline constexpr size_t kHeadBytes = 64;

// MySQL needs bounds for its key and for its sorts. A record past either stays in Redis.
inline constexpr size_t kLongestId = 255;
inline constexpr size_t kLongestValue = size_t{64} << 10;

bool fits_tables(const Schema& schema, const Row& row);

// Whether every archived record has a value in the column.
bool is_always_present(const Schema& schema, Column column);

// What the names of all of a collection's tables start with.
std::string table_prefix(std::string_view epoch);

// One generation's tables. Names come quoted.
class Tables {
 public:
  Tables(sql::Dialect dialect, std::string_view epoch, store::Generation generation);

  sql::Dialect dialect() const { return dialect_; }
  const Schema& schema() const { return *generation_.schema; }

  std::string moves() const { return sql::quote_name(dialect_, prefix_ + "moves"); }
  std::string records() const { return name("records"); }
  std::string lists() const { return name("lists"); }

  bool has_head(Column column) const;

  // A term of ORDER BY, which puts absent values last; or else its exact reverse.
  std::string ordering(SortKey key, bool backwards) const;

  // Creates those that are missing, with an index for the archive field and one for each view.
  void create(sql::Connection& connection) const;

 private:
  std::string name(std::string_view role) const;
  std::string type_of(Column column) const;
  std::string index_key(SortKey key, bool backwards) const;
  std::string index_for(const View& view) const;

  sql::Dialect dialect_;
  std::string prefix_;
  store::Generation generation_;
};

}  // namespace riffle::archive
