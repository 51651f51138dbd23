// Times an import from SQL, and a --replace that finds nothing to do, against an import of the same
// records from JSON Lines under the same schema.

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <fstream>
#include <stdexcept>

#include "io/file_source.h"
#include "io/importer.h"
#include "io/replace.h"
#include "io/sql_source.h"
#include "report.h"
#include "sql/connection.h"
#include "support/redis_server.h"
#include "support/sql_server.h"

namespace riffle::bench {
namespace {

constexpr std::chrono::minutes kTimeout{1};
constexpr double kTarget = 1.5;

constexpr std::string_view kSchema = R"({"id": "id",
  "fields": {"id": "int", "name": "text", "gender": "keyword", "city": "keyword", "email": "text",
             "bio": "text", "age": "int", "score": "float", "created_at": "timestamp",
             "tags": "keyword[]", "active": "bool"}})";

constexpr std::string_view kColumns[] = {"id",    "name",       "gender", "city",   "email", "bio",
                                         "score", "created_at", "tags",   "active", "age"};

sql::Parameter parameter_of(const Json* value, std::string_view column) {
  if (value == nullptr || value->kind == JsonKind::null) {
    return sql::Null{};
  }
  if (value->kind == JsonKind::boolean) {
    return sql::Text{value->text == "true" ? "1" : "0"};
  }
  // MySQL takes no Z, and the session is in UTC.
  const size_t size = value->text.size() - (column == "created_at" ? 1 : 0);
  return sql::Text{std::string(value->text.substr(0, size))};
}

void load_table(const std::string& url, const std::string& path) {
  const auto database = sql::connect(sql::Url::parse(url), kTimeout);
  const bool is_mysql = database->dialect() == sql::Dialect::mysql;
  database->execute(fmt::format(
      "CREATE TABLE users (id BIGINT PRIMARY KEY, name TEXT, gender TEXT, city TEXT, email TEXT,"
      " bio TEXT, score FLOAT8, created_at {}, tags JSON, active BOOLEAN, age INT) {}",
      is_mysql ? "TIMESTAMP NULL" : "TIMESTAMPTZ", is_mysql ? "CHARSET utf8mb4" : ""));
  JsonParser parser;
  for (std::ifstream file(path); file.peek() != EOF;) {
    std::string statement = "INSERT INTO users VALUES ";
    sql::Parameters values;
    for (std::string line; values.size() < 10'000 && std::getline(file, line);) {
      statement += values.empty() ? "(?,?,?,?,?,?,?,?,?,?,?)" : ",(?,?,?,?,?,?,?,?,?,?,?)";
      const Json& record = parser.parse(line, ErrorCode::invalid_record);
      for (const std::string_view column : kColumns) {
        values.push_back(parameter_of(record.find(column), column));
      }
    }
    database->execute(statement, values);
  }
}

bool measure_import(const std::string& path, test::SqlProduct product) {
  test::SqlServer database(product);
  const std::string url = database.new_database();
  load_table(url, path);

  const test::RedisServer redis;
  const Client client(redis.url());
  const Collection users = client.collection("users");
  std::vector<uint64_t> counts;
  const auto time_import = [&](io::RecordSource& source) {
    client.create("users", kSchema);
    return milliseconds_for([&] { counts.push_back(io::import_records(source, users).written); });
  };
  const double from_file = time_import(*io::file_source(io::File::open(path), {}));
  client.drop("users");
  const double from_sql = time_import(*io::sql_source(url, "users", kTimeout));

  const auto changes = [&] { return std::stoll(redis.info("rdb_changes_since_last_save")); };
  const int64_t changes_before = changes();
  const double replace = milliseconds_for([&] {
    counts.push_back(
        io::replace_records(*io::sql_source(url, "users", kTimeout), users).source_records);
  });
  const int64_t writes = changes() - changes_before;
  if (std::ranges::min(counts) != std::ranges::max(counts)) {
    throw std::runtime_error("the runs saw different numbers of records");
  }

  Report report;
  report.at_most("import from SQL", from_sql, "JSON Lines", from_file, kTarget);
  report.at_most("--replace with nothing changed", replace, "JSON Lines", from_file, kTarget);
  report.row("its writes to Redis", std::to_string(writes), "", "", "none", writes == 0);
  return report.all_met();
}

}  // namespace
}  // namespace riffle::bench

int main(int argc, char** argv) try {
  for (const riffle::test::SqlProduct product : riffle::test::kSqlProducts) {
    if (argc == 3 && argv[2] == name_of(product)) {
      return riffle::bench::measure_import(argv[1], product) ? 0 : 1;
    }
  }
  fmt::print(stderr,
             "usage: sql_import_bench USERS.jsonl postgres|mariadb|mysql\n"
             "Exits with 1 if a target is missed.\n");
  return 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
