#include <absl/strings/escaping.h>

#include <utility>

#include "sql/postgres_connection.h"
#include "sql/postgres_types.h"

namespace riffle::sql {
namespace {

// A NUMERIC's modifier is -1, or else 4 more than its precision and scale, in 16 bits each.
bool has_no_fraction(int modifier) {
  return modifier >= 4 && ((modifier - 4) & 0xFFFF) == 0;
}

ColumnType postgres_column_type(Oid type, int modifier) {
  switch (type) {
    case postgres_type::kBoolean:
      return ColumnType::boolean;
    case postgres_type::kInt2:
    case postgres_type::kInt4:
    case postgres_type::kInt8:
      return ColumnType::integer;
    case postgres_type::kNumeric:
      return has_no_fraction(modifier) ? ColumnType::big_integer : ColumnType::decimal;
    case postgres_type::kFloat4:
    case postgres_type::kFloat8:
      return ColumnType::floating;
    case postgres_type::kDate:
      return ColumnType::date;
    case postgres_type::kTimestamp:
      return ColumnType::datetime;
    case postgres_type::kTimestamptz:
      return ColumnType::instant;
    case postgres_type::kJson:
    case postgres_type::kJsonb:
      return ColumnType::json;
    case postgres_type::kBytea:
      return ColumnType::bytes;
    default:
      return ColumnType::text;
  }
}

class PostgresRows final : public Rows {
 public:
  explicit PostgresRows(PostgresConnection& connection)
      : connection_(connection), result_(connection.receive()) {
    for (int column = 0; column < library_.PQnfields(result_.get()); ++column) {
      columns_.push_back({library_.PQfname(result_.get(), column),
                          postgres_column_type(library_.PQftype(result_.get(), column),
                                               library_.PQfmod(result_.get(), column))});
    }
    cells_.resize(columns_.size());
    decoded_.resize(columns_.size());
  }

  ~PostgresRows() override {
    if (holds_row()) {
      connection_.close();
    }
  }

  bool next() override {
    if (!std::exchange(is_before_first_, false) && holds_row()) {
      result_ = connection_.receive();
    }
    if (!holds_row()) {
      return false;
    }
    for (size_t column = 0; column < cells_.size(); ++column) {
      cells_[column] = read_cell(static_cast<int>(column));
    }
    return true;
  }

 private:
  bool holds_row() const { return library_.PQresultStatus(result_.get()) == PGRES_SINGLE_TUPLE; }

  std::optional<std::string_view> read_cell(int column) {
    const std::string_view text(library_.PQgetvalue(result_.get(), 0, column),
                                library_.PQgetlength(result_.get(), 0, column));
    if (text.empty() && library_.PQgetisnull(result_.get(), 0, column) != 0) {
      return std::nullopt;
    }
    switch (columns_[column].type) {
      case ColumnType::boolean:
        return text == "t" ? "1" : "0";
      case ColumnType::instant:
        return text.ends_with("+00") ? text.substr(0, text.size() - 3) : text;
      case ColumnType::bytes:  // \x, and then two digits a byte.
        decoded_[column] = absl::HexStringToBytes({text.data() + 2, text.size() - 2});
        return decoded_[column];
      default:
        return text;
    }
  }

  const PostgresLibrary& library_ = libpq();
  PostgresConnection& connection_;
  PostgresConnection::Result result_;
  bool is_before_first_ = true;
  std::vector<std::string> decoded_;
};

}  // namespace

std::unique_ptr<Rows> read_postgres_rows(PostgresConnection& connection) {
  return std::make_unique<PostgresRows>(connection);
}

}  // namespace riffle::sql
