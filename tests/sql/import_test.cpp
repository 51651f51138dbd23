#include <fmt/core.h>

#include "io/importer.h"
#include "io/replace.h"
#include "io/sql_source.h"
#include "sql/fixture.h"
#include "support/proxy.h"
#include "support/redis_server.h"
#include "support/text_matchers.h"

namespace riffle::test {
namespace {

using Records = std::vector<std::string>;

class SqlImport : public OnEveryDatabase {
 protected:
  // Returns the inferred schema.
  std::string import(const std::string& table = "t", const io::TargetOptions& options = {}) {
    const auto source = io::sql_source(url, table, kTimeout, reporter);
    const io::ImportTarget target = io::open_target(client, "items", *source, options);
    io::import_records(*source, items, reporter);
    return target.inferred_schema.value_or("");
  }

  io::ReplaceResult replace(const std::string& table = "t") {
    return io::replace_records(*io::sql_source(url, table, kTimeout), items, reporter);
  }

  Records matching(const std::string& filter = "") const {
    const Page page = items.query({.filter = filter});
    return {page.items.begin(), page.items.end()};
  }

  const Client client{shared_redis().url(), {.prefix = unique_prefix()}};
  const Collection items = client.collection("items");
  std::string told;
  const io::Reporter reporter{
      .notice = [&](const std::string& message) { told += message + '\n'; },
      .refusal = [&](const io::Place& place,
                     const std::string& cause) { told += place.text() + ": " + cause + '\n'; }};
};

INSTANTIATE_TEST_SUITE_P(Sql, SqlImport, testing::ValuesIn(kSqlProducts),
                         testing::PrintToStringParamName());

TEST_P(SqlImport, TakesTheSchemaFromTheTypesAndKeepsEveryValue) {
  database->execute(fmt::format(
      "CREATE TABLE t (n BIGINT PRIMARY KEY, price DECIMAL(30, 10), rate FLOAT8, ok BOOLEAN,"
      " day DATE, more JSON, {})",
      is_postgres()
          ? "name TEXT, raw BYTEA, wall TIMESTAMP, at TIMESTAMPTZ"
          : "name TEXT CHARSET utf8mb4, raw BLOB, wall DATETIME(6), at TIMESTAMP(6) NULL"));
  database->execute(is_postgres() ? "SET TIME ZONE 'Asia/Shanghai'" : "SET time_zone = '+08:00'");
  database->execute(
      "INSERT INTO t VALUES (9223372036854775807, 12345678901234567890.0123456789, 0.1, TRUE,"
      " '2026-03-01', '{\"a\": [1]}', ?, ?, '2026-03-01 08:00:00.000001', '2026-03-01 "
      "08:00:00.25')",
      {sql::Text{"😀 \"\\\n "}, sql::Bytes{std::string("\0\xFF", 2)}});
  database->execute("INSERT INTO t (n, name) VALUES (-9223372036854775808, '')");
  EXPECT_EQ(import(), R"({"id":"n","fields":{"n":"int","price":"float","rate":"float","ok":"bool",)"
                      R"("day":"timestamp","name":"text","wall":"timestamp","at":"timestamp"}})");
  EXPECT_EQ(
      matching(),
      (Records{R"({"n":-9223372036854775808,"price":null,"rate":null,"ok":null,"day":null,)"
               R"("more":null,"name":"","raw":null,"wall":null,"at":null})",
               R"({"n":9223372036854775807,"price":12345678901234567890.0123456789,"rate":0.1,)"
               R"("ok":true,"day":"2026-03-01","more":{"a":[1]},"name":"😀 \"\\\n ","raw":"AP8=",)"
               R"("wall":"2026-03-01 08:00:00.000001","at":"2026-03-01T00:00:00.25Z"})"}));
  EXPECT_EQ(matching("at = '2026-03-01T08:00:00.25+08:00'").size(), 1U);
  EXPECT_EQ(told, "");
  EXPECT_EQ(replace().written, 0U);
}

TEST_P(SqlImport, WidensAFieldThatItsValuesWouldNotFit) {
  database->execute(fmt::format("CREATE TABLE t (id {0} PRIMARY KEY, small {0}, body {1})",
                                is_postgres() ? "NUMERIC(20)" : "BIGINT UNSIGNED",
                                is_postgres() ? "TEXT" : "LONGTEXT"));
  database->execute("INSERT INTO t VALUES (18446744073709551615, 9007199254740993, ''), (1, 1, ?)",
                    {sql::Text{std::string(70'000, 'x')}});
  EXPECT_EQ(import(), R"({"id":"id","fields":{"id":"keyword","small":"int"}})");
  EXPECT_EQ(matching("small = 9007199254740993"),
            Records{R"({"id":"18446744073709551615","small":9007199254740993,"body":""})"});
  EXPECT_EQ(items.describe().count, 2U);
  EXPECT_TRUE(mentions(told, {"\"id\" holds numbers", "\"body\" holds text"}));
}

TEST_P(SqlImport, ReadsTheTypesThatOnlyOneDialectHas) {
  if (is_postgres()) {
    database->execute("CREATE SCHEMA shop");
    database->execute("CREATE TABLE shop.t (id UUID PRIMARY KEY, tags TEXT[], n INT[], x FLOAT8)");
    database->execute(R"(INSERT INTO shop.t VALUES (CAST(md5('') AS UUID), '{"a,b",c}', '{1}', 1),)"
                      " (CAST(md5('a') AS UUID), NULL, NULL, 'NaN')");
    EXPECT_EQ(import("shop.t"),
              R"({"id":"id","fields":{"id":"keyword","tags":"text[]","n":"int[]","x":"float"}})");
    EXPECT_EQ(matching("tags = 'a,b' AND n = 1").size(), 1U);
    EXPECT_TRUE(mentions(told, {"id \"0cc175b9-", "NaN"}));
    return;
  }
  database->execute(
      "CREATE TABLE t (id INT(5) ZEROFILL PRIMARY KEY, state TINYINT(1), flag BIT, bits BIT(12),"
      " price DECIMAL(6, 2) ZEROFILL, day DATETIME, span TIME, y YEAR, e ENUM('é') CHARSET "
      "latin1)");
  database->execute(
      "INSERT INTO t VALUES (7, 5, 1, 258, 0.5, '0000-00-00', '-30:00:01', 2026, 'é')");
  import();
  EXPECT_EQ(matching("state = 5"),
            Records{R"({"id":7,"state":5,"flag":true,"bits":258,"price":0.50,"day":null,)"
                    R"("span":"-30:00:01","y":2026,"e":"é"})"});
  EXPECT_TRUE(mentions(told, {"0000-00-00"}));
}

TEST_P(SqlImport, ATablesNameIsOnlyAName) {
  const std::string name = "T`\"; DROP TABLE t; --?";
  const std::string quoted = sql::quote_name(database->dialect(), name);
  database->execute(fmt::format("CREATE TABLE {0} (id INT PRIMARY KEY, {0} VARCHAR(9))", quoted));
  database->execute(fmt::format("INSERT INTO {} VALUES (1, 'x')", quoted));
  EXPECT_EQ(import(name), R"({"id":"id","fields":{"id":"int"}})");
  EXPECT_EQ(matching(), Records{R"({"id":1,"T`\"; DROP TABLE t; --?":"x"})"});
}

TEST_P(SqlImport, AKeyOfSeveralColumnsGivesAnAddedIdAndARepeatedValueIsNoId) {
  database->execute("CREATE TABLE t (a INT, b INT, PRIMARY KEY (a, b))");
  database->execute("INSERT INTO t VALUES (1, 1), (1, 2)");
  failure_of(ErrorCode::invalid_request, [&] { import("t", {.id = "a"}); });
  EXPECT_EQ(import(), R"({"fields":{"a":"int","b":"int"}})");
  database->execute("UPDATE t SET b = 3 WHERE b = 2");
  const io::ReplaceResult result = replace();
  EXPECT_EQ(result.written, 1U);
  EXPECT_EQ(result.deleted, 1U);
  EXPECT_EQ(matching("b IN (1, 3)").size(), 2U);
}

TEST_P(SqlImport, ACutReadIsAnErrorAndDeletesNothing) {
  create_numbers(11);
  import("numbers");
  Proxy proxy(server().port());
  const auto source = io::sql_source(server().at_port(url, proxy.port()), "numbers", kTimeout);
  // MySQL's rows answer the request after the one with the text: 0x17 executes what was prepared.
  proxy.spoil(Proxy::Fault::cut_reply, is_postgres() ? "SELECT" : std::string("\0\x17", 2));
  failure_of(ErrorCode::unavailable, [&] { io::replace_records(*source, items); });
  EXPECT_EQ(items.describe().count, 2048U);
}

}  // namespace
}  // namespace riffle::test
