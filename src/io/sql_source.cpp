#include "io/sql_source.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/sql_schema.h"
#include "io/sql_table.h"
#include "model/text.h"

namespace riffle::io {
namespace {

using sql::ColumnType;

// Writes one column's cells as JSON, in a form that the field of its name accepts.
class SqlMember {
 public:
  SqlMember(const SqlTable::Column& column, const Schema& schema, const Reporter& reporter)
      : name_(column.name),
        key_(to_json_string(name_) + ':'),
        type_(column.is_array ? ColumnType::json : column.type),
        reporter_(reporter) {
    if (const std::optional<Column> field = schema.find(name_)) {
      field_ = schema.field(*field).type;
    }
  }

  // Throws an Error if the cell is bad JSON, which might otherwise add members to the record.
  void append(std::string& out, std::optional<std::string_view> cell, JsonParser& parser) {
    out += key_;
    if (!cell || is_zero_date(*cell)) {
      out += "null";
      return;
    }
    switch (type_) {
      case ColumnType::boolean:
      case ColumnType::integer:
      case ColumnType::big_integer:
      case ColumnType::decimal:
      case ColumnType::floating:
        return append_number(out, *cell);
      case ColumnType::instant:
        return append_instant(out, *cell);
      case ColumnType::json:
        out += parser.parse(*cell, ErrorCode::invalid_record).source;
        return;
      case ColumnType::bytes:
        return append_quoted(out, absl::Base64Escape({cell->data(), cell->size()}));
      case ColumnType::date:
      case ColumnType::datetime:
      case ColumnType::text:
        return append_quoted(out, *cell);
    }
  }

 private:
  // MySQL's way to say that there is no date.
  bool is_zero_date(std::string_view cell) {
    if (field_ != Type::timestamp || !cell.starts_with("0000-00-00")) {
      return false;
    }
    if (!std::exchange(has_zero_date_, true)) {
      reporter_.notice(
          fmt::format("0000-00-00 in the column {} is stored as null", excerpt(name_)));
    }
    return true;
  }

  void append_number(std::string& out, std::string_view cell) const {
    const bool is_truth = field_ ? field_ == Type::boolean : type_ == ColumnType::boolean;
    if (is_truth && (cell == "0" || cell == "1")) {
      out += cell == "1" ? "true" : "false";
    } else if ((field_ && is_string(*field_)) || !is_json_number(cell)) {
      append_quoted(out, cell);
    } else {
      out += cell;
    }
  }

  // As RFC 3339, unless it is a word, or a time that ends in BC.
  static void append_instant(std::string& out, std::string_view cell) {
    const size_t start = out.size();
    append_quoted(out, cell);
    if (std::ranges::count(cell, ' ') != 1) {
      return;
    }
    out[out.find(' ', start)] = 'T';
    out.insert(out.size() - 1, 1, 'Z');
  }

  std::string name_;
  std::string key_;
  ColumnType type_;
  std::optional<Type> field_;
  const Reporter& reporter_;
  bool has_zero_date_ = false;
};

class SqlSource : public RecordSource {
 public:
  SqlSource(std::unique_ptr<sql::Connection> connection, std::string_view table, Reporter reporter)
      : connection_(std::move(connection)),
        table_(*connection_, table),
        reporter_(std::move(reporter)) {}

  std::string infer_schema(const std::optional<std::string>& id) override {
    return infer_sql_schema(*connection_, table_, id, reporter_);
  }

  void read(const Schema& schema, RecordSink& sink) override {
    constexpr uint64_t kRowsPerProgress = 1024;
    std::vector<SqlMember> members;
    std::optional<size_t> id;
    for (const SqlTable::Column& column : table_.columns) {
      if (column.name == schema.field(kIdColumn).name) {
        id = members.size();
      }
      members.emplace_back(column, schema, reporter_);
    }
    const std::unique_ptr<sql::Rows> rows = connection_->query(table_.select_all());
    for (uint64_t number = 1; rows->next(); ++number) {
      if (number % kRowsPerProgress == 0) {
        reporter_.progress(std::nullopt);
      }
      const std::optional<std::string_view> id_cell = id ? rows->cell(*id) : std::nullopt;
      Place place{.name = id_cell ? "id " + excerpt(*id_cell) : "row " + std::to_string(number)};
      if (std::optional<std::string> cause = write_record(*rows, members)) {
        sink.refuse(std::move(place), std::move(*cause));
      } else {
        sink.add(std::move(place), json_);
      }
    }
  }

 private:
  // Returns why it cannot.
  std::optional<std::string> write_record(const sql::Rows& rows, std::vector<SqlMember>& members) {
    json_ = '{';
    for (size_t column = 0; column < members.size(); ++column) {
      if (column > 0) {
        json_ += ',';
      }
      try {
        members[column].append(json_, rows.cell(column), parser_);
      } catch (const Error& error) {
        return fmt::format("in the column {}: {}", excerpt(table_.columns[column].name),
                           error.what());
      }
    }
    json_ += '}';
    return std::nullopt;
  }

  std::unique_ptr<sql::Connection> connection_;
  SqlTable table_;
  Reporter reporter_;
  JsonParser parser_;
  std::string json_;
};

}  // namespace

std::unique_ptr<RecordSource> sql_source(std::string_view url, std::string_view table,
                                         std::chrono::milliseconds timeout,
                                         const Reporter& reporter) {
  return std::make_unique<SqlSource>(sql::connect(sql::Url::parse(url), timeout), table, reporter);
}

}  // namespace riffle::io
