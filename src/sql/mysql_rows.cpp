#include <fmt/compile.h>

#include <cstring>
#include <utility>

#include "sql/mysql_connection.h"

namespace riffle::sql {
namespace {

constexpr unsigned kBinaryCharacterSet = 63;

// MariaDB's JSON is text with a note on it.
bool is_noted_as_json(const MYSQL_FIELD& field) {
  MARIADB_CONST_STRING format{};
  libmariadb().mariadb_field_attr(&format, &field, MARIADB_FIELD_ATTR_FORMAT_NAME);
  return std::string_view(format.str, format.length) == "json";
}

// The type that a column has, and the one in which it is fetched. Numbers and times come in binary,
// because the library would round a FLOAT, pad a ZEROFILL and print slowly.
std::pair<ColumnType, enum_field_types> mysql_column_type(const MYSQL_FIELD& field) {
  const bool is_unsigned = (field.flags & UNSIGNED_FLAG) != 0;
  switch (field.type) {
    case MYSQL_TYPE_TINY:
      return {field.length == 1 ? ColumnType::boolean : ColumnType::integer, MYSQL_TYPE_LONGLONG};
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_YEAR:
      return {ColumnType::integer, MYSQL_TYPE_LONGLONG};
    case MYSQL_TYPE_LONGLONG:
      return {is_unsigned ? ColumnType::big_integer : ColumnType::integer, MYSQL_TYPE_LONGLONG};
    case MYSQL_TYPE_BIT:
      return {field.length == 1 ? ColumnType::boolean : ColumnType::big_integer, MYSQL_TYPE_BLOB};
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL:
      return {field.decimals == 0 ? ColumnType::big_integer : ColumnType::decimal,
              MYSQL_TYPE_STRING};
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
      return {ColumnType::floating, field.type};
    case MYSQL_TYPE_DATE:
      return {ColumnType::date, field.type};
    case MYSQL_TYPE_DATETIME:
      return {ColumnType::datetime, field.type};
    case MYSQL_TYPE_TIMESTAMP:
      return {ColumnType::instant, field.type};
    case MYSQL_TYPE_TIME:
      return {ColumnType::text, MYSQL_TYPE_STRING};
    case MYSQL_TYPE_JSON:
      return {ColumnType::json, MYSQL_TYPE_STRING};
    default:
      if (is_noted_as_json(field)) {
        return {ColumnType::json, MYSQL_TYPE_STRING};
      }
      return {field.charsetnr == kBinaryCharacterSet ? ColumnType::bytes : ColumnType::text,
              MYSQL_TYPE_STRING};
  }
}

// Where the library puts one column's value, which is then printed over itself.
struct MysqlCell {
  template <typename Value>
  Value as() const {
    Value value;
    std::memcpy(&value, buffer.data(), sizeof value);
    return value;
  }

  template <typename Number>
  std::string_view print(Number number) {
    return {buffer.data(), fmt::format_to(buffer.data(), FMT_COMPILE("{}"), number)};
  }

  std::string_view print_bits() {
    uint64_t number = 0;
    for (const char byte : std::string_view(buffer.data(), length)) {
      number = number << 8 | static_cast<unsigned char>(byte);
    }
    return print(number);
  }

  std::string_view print_time(bool has_clock) {
    const auto time = as<MYSQL_TIME>();
    char* end = fmt::format_to(buffer.data(), FMT_COMPILE("{:04}-{:02}-{:02}"), time.year,
                               time.month, time.day);
    if (has_clock) {
      end = fmt::format_to(end, FMT_COMPILE(" {:02}:{:02}:{:02}"), time.hour, time.minute,
                           time.second);
    }
    if (time.second_part != 0) {
      end = fmt::format_to(end, FMT_COMPILE(".{:06}"), time.second_part);
      while (end[-1] == '0') {
        --end;
      }
    }
    return {buffer.data(), end};
  }

  // A ZEROFILL decimal comes padded.
  std::string_view text(ColumnType type) const {
    std::string_view text(buffer.data(), length);
    const bool is_number = type == ColumnType::decimal || type == ColumnType::big_integer;
    while (is_number && text.size() > 1 && text[0] == '0' && text[1] != '.') {
      text.remove_prefix(1);
    }
    return text;
  }

  std::vector<char> buffer = std::vector<char>(256);
  unsigned long length = 0;
  my_bool is_null = 0;
  my_bool is_cut = 0;
};

class MysqlRows final : public Rows {
 public:
  MysqlRows(MysqlConnection& connection, MysqlConnection::Statement statement)
      : connection_(connection),
        statement_(std::move(statement)),
        fetched_(library_.mysql_stmt_field_count(statement_.get())),
        bindings_(fetched_.size()),
        is_complete_(fetched_.empty()) {
    const MYSQL_FIELD* fields = library_.mariadb_stmt_fetch_fields(statement_.get());
    for (size_t column = 0; column < fetched_.size(); ++column) {
      const auto [type, fetched_type] = mysql_column_type(fields[column]);
      columns_.push_back({fields[column].name, type});
      MYSQL_BIND& binding = bindings_[column];
      binding.buffer_type = fetched_type;
      binding.is_unsigned = type == ColumnType::big_integer ? 1 : 0;
      binding.buffer = fetched_[column].buffer.data();
      binding.buffer_length = fetched_[column].buffer.size();
      binding.length = &fetched_[column].length;
      binding.is_null = &fetched_[column].is_null;
      binding.error = &fetched_[column].is_cut;
    }
    cells_.resize(fetched_.size());
  }

  // Otherwise, closing the statement would read all of its remaining rows.
  ~MysqlRows() override {
    if (!is_complete_) {
      connection_.close();
    }
  }

  bool next() override {
    if (is_complete_) {
      return false;
    }
    if (!std::exchange(is_bound_, true)) {
      check(library_.mysql_stmt_bind_result(statement_.get(), bindings_.data()) == 0);
    }
    const int status = library_.mysql_stmt_fetch(statement_.get());
    is_complete_ = status == MYSQL_NO_DATA;
    if (is_complete_) {
      return false;
    }
    check(status == 0 || status == MYSQL_DATA_TRUNCATED);
    for (size_t column = 0; column < cells_.size(); ++column) {
      cells_[column] = read_cell(column);
    }
    return true;
  }

 private:
  void check(bool has_succeeded) {
    if (!has_succeeded) {
      connection_.fail(statement_);
    }
  }

  std::optional<std::string_view> read_cell(size_t column) {
    MysqlCell& cell = fetched_[column];
    if (cell.is_null != 0) {
      return std::nullopt;
    }
    switch (bindings_[column].buffer_type) {
      case MYSQL_TYPE_LONGLONG:
        return columns_[column].type == ColumnType::big_integer ? cell.print(cell.as<uint64_t>())
                                                                : cell.print(cell.as<int64_t>());
      case MYSQL_TYPE_BLOB:
        return cell.print_bits();
      case MYSQL_TYPE_FLOAT:
        return cell.print(cell.as<float>());
      case MYSQL_TYPE_DOUBLE:
        return cell.print(cell.as<double>());
      case MYSQL_TYPE_STRING:
        if (cell.length > cell.buffer.size()) {
          fetch_whole(column);
        }
        return cell.text(columns_[column].type);
      default:
        return cell.print_time(columns_[column].type != ColumnType::date);
    }
  }

  void fetch_whole(size_t column) {
    MysqlCell& cell = fetched_[column];
    MYSQL_BIND& binding = bindings_[column];
    cell.buffer.resize(2 * cell.length);
    binding.buffer = cell.buffer.data();
    binding.buffer_length = cell.buffer.size();
    is_bound_ = false;
    check(library_.mysql_stmt_fetch_column(statement_.get(), &binding, column, 0) == 0);
  }

  const MysqlLibrary& library_ = libmariadb();
  MysqlConnection& connection_;
  const MysqlConnection::Statement statement_;
  std::vector<MysqlCell> fetched_;
  std::vector<MYSQL_BIND> bindings_;
  bool is_bound_ = false;
  bool is_complete_;
};

}  // namespace

std::unique_ptr<Rows> read_mysql_rows(MysqlConnection& connection,
                                      MysqlConnection::Statement statement) {
  return std::make_unique<MysqlRows>(connection, std::move(statement));
}

}  // namespace riffle::sql
