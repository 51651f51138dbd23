#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace riffle::sql {

// Says how a column's cells are written, which is the same for every database.
enum class ColumnType {
  boolean,      // 0 or 1. MySQL's BOOLEAN is an integer column that may hold other small numbers.
  integer,      // Digits, within int64_t.
  big_integer,  // Digits, perhaps beyond int64_t: BIGINT UNSIGNED or DECIMAL(20, 0).
  decimal,      // Digits with an optional point; or NaN, Infinity or -Infinity.
  floating,     // The fewest digits that read back as the same number; or those three words.
  date,         // 2026-03-01, or a word of the database's own such as `infinity` or 0000-00-00.
  datetime,     // 2026-03-01 08:00:00.25, in no time zone.
  instant,      // The same, in UTC.
  json,
  bytes,
  text,  // UTF-8. Also every other type, as the database prints it.
};

struct Column {
  std::string name;
  ColumnType type = ColumnType::text;
};

// A statement's result, read from the server as it is asked for. Its connection must outlive it,
// and takes no other statement meanwhile. Dropping it before its end closes that connection.
class Rows {
 public:
  virtual ~Rows() = default;

  const std::vector<Column>& columns() const { return columns_; }

  // Moves to the next row. False only when the server has said that the result is complete.
  virtual bool next() = 0;

  // Of the current row, and valid until the next. Nothing for NULL.
  std::optional<std::string_view> cell(size_t column) const { return cells_[column]; }

  // Throws `unavailable` if the cell is not an integer.
  int64_t integer(size_t column) const;

 protected:
  std::vector<Column> columns_;
  std::vector<std::optional<std::string_view>> cells_;
};

}  // namespace riffle::sql
