#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "sql/fixture.h"
#include "sql/pool.h"
#include "sql/transaction.h"
#include "support/loopback.h"
#include "support/proxy.h"

namespace riffle::test {
namespace {

using sql::Bytes;
using sql::ColumnType;
using sql::Text;
using sql::Transaction;
using Cells = std::vector<std::string>;

Cells cells_of(sql::Connection& connection, const std::string& statement,
               const sql::Parameters& parameters = {}) {
  Cells cells;
  const auto rows = connection.query(statement, parameters);
  while (rows->next()) {
    for (size_t column = 0; column < rows->columns().size(); ++column) {
      cells.emplace_back(rows->cell(column).value_or("<null>"));
    }
  }
  return cells;
}

class Driver : public OnEveryDatabase {};

INSTANTIATE_TEST_SUITE_P(Sql, Driver, testing::ValuesIn(kSqlProducts),
                         testing::PrintToStringParamName());

TEST_P(Driver, ParametersComeBackUnchanged) {
  database->execute(is_postgres()
                        ? "CREATE TABLE t (n BIGINT, b BYTEA, s TEXT)"
                        : "CREATE TABLE t (n BIGINT, b LONGBLOB, s LONGTEXT) CHARSET utf8mb4");
  std::string bytes;
  for (int i = 0; i < 300'000; ++i) {
    bytes += static_cast<char>(i);
  }
  const std::string text = "'); DROP TABLE t; -- \\ ? $1 😀 ";
  EXPECT_EQ(database->execute("INSERT INTO t VALUES (?, ?, ?), (?, ?, ?), (?, ?, ?)",
                              {INT64_MIN, Bytes{}, Text{}, int64_t{0}, Bytes{bytes}, Text{text},
                               INT64_MAX, sql::Null{}, sql::Null{}}),
            3U);
  EXPECT_TRUE(cells_of(*database, "SELECT * FROM t ORDER BY n") ==
              (Cells{"-9223372036854775808", "", "", "0", bytes, text, "9223372036854775807",
                     "<null>", "<null>"}));
  EXPECT_EQ(cells_of(*database, "SELECT n FROM t WHERE b = ?", {Bytes{bytes}}), Cells{"0"});
  EXPECT_EQ(database->execute("UPDATE t SET n = n WHERE n >= ?", {int64_t{0}}), 2U);
}

TEST_P(Driver, CellsAreWrittenAlikeOnEveryDatabase) {
  database->execute(fmt::format(
      "CREATE TABLE t (a BOOLEAN, b SMALLINT, c DECIMAL(30, 10), d FLOAT4, e FLOAT8, f DATE, {})",
      is_postgres() ? "g TIMESTAMP, h TIMESTAMPTZ, i JSON"
                    : "g DATETIME(6), h TIMESTAMP(6) NULL, i JSON"));
  database->execute(
      "INSERT INTO t VALUES (TRUE, -7, 12345678901234567890.0123456789, 1.2345678,"
      " 0.30000000000000004, '2026-03-01', '2026-03-01 08:00:10', '2026-03-01 08:00:00.25', "
      "'[1]')");
  EXPECT_EQ(cells_of(*database, "SELECT * FROM t"),
            (Cells{"1", "-7", "12345678901234567890.0123456789", "1.2345678", "0.30000000000000004",
                   "2026-03-01", "2026-03-01 08:00:10", "2026-03-01 08:00:00.25", "[1]"}));
  std::vector<ColumnType> types;
  const auto rows = database->query("SELECT * FROM t WHERE b = 0");
  for (const sql::Column& column : rows->columns()) {
    types.push_back(column.type);
  }
  EXPECT_EQ(types, (std::vector{ColumnType::boolean, ColumnType::integer, ColumnType::decimal,
                                ColumnType::floating, ColumnType::floating, ColumnType::date,
                                ColumnType::datetime, ColumnType::instant, ColumnType::json}));
}

TEST_P(Driver, AQuotedNameMayHoldQuotesAndQuestionMarks) {
  const std::string name = "a\"b`c'? 名";
  const std::string quoted = sql::quote_name(database->dialect(), name);
  database->execute(fmt::format("CREATE TABLE {0} ({0} INT)", quoted));
  database->execute(fmt::format("INSERT INTO {0} ({0}) VALUES (?)", quoted), {int64_t{5}});
  const auto rows = database->query(fmt::format("SELECT {0}, '?' FROM {0}", quoted));
  ASSERT_TRUE(rows->next());
  EXPECT_EQ(rows->columns()[0].name, name);
  EXPECT_EQ(rows->integer(0), 5);
  EXPECT_EQ(rows->cell(1), "?");
}

TEST_P(Driver, ATransactionRollsBackUnlessCommittedAndASnapshotStandsStill) {
  create_numbers(0);
  const std::string count = "SELECT COUNT(*) FROM numbers";
  const auto reader = connect(url);
  {
    const Transaction snapshot(*reader, Transaction::Kind::snapshot);
    EXPECT_EQ(cells_of(*reader, count), Cells{"1"});
    for (const int64_t id : {2, 3}) {
      Transaction write(*database, Transaction::Kind::write);
      database->execute("INSERT INTO numbers (id) VALUES (?)", {id});
      if (id == 3) {
        write.commit();
      }
    }
    EXPECT_EQ(cells_of(*reader, count), Cells{"1"});
  }
  EXPECT_EQ(cells_of(*reader, "SELECT id FROM numbers ORDER BY id"), (Cells{"1", "3"}));
}

TEST_P(Driver, ARefusedStatementLeavesTheConnectionUsable) {
  const std::string message =
      failure_of(ErrorCode::unavailable, [&] { database->query("SELECT * FROM missing"); });
  EXPECT_NE(message.find("missing"), std::string::npos) << message;
  EXPECT_TRUE(database->is_usable());
  EXPECT_EQ(cells_of(*database, "SELECT 1"), Cells{"1"});
}

TEST_P(Driver, AnErrorNamesTheAddressAndNotThePassword) {
  sql::Url wrong = sql::Url::parse(url);
  wrong.password = "hunter2";
  for (const uint16_t port : {server().port(), free_port()}) {
    wrong.port = port;
    const std::string message =
        failure_of(ErrorCode::unavailable, [&] { sql::connect(wrong, kTimeout); });
    EXPECT_NE(message.find(fmt::format("127.0.0.1:{}", port)), std::string::npos) << message;
    EXPECT_EQ(message.find("hunter2"), std::string::npos) << message;
  }
}

TEST_P(Driver, ThePasswordMayComeFromTheEnvironment) {
  sql::Url bare = sql::Url::parse(url);
  bare.password.clear();
  const char* variable = is_postgres() ? "PGPASSWORD" : "MYSQL_PWD";
  ::setenv(variable, SqlServer::kPassword, 1);
  EXPECT_NO_THROW(sql::connect(bare, kTimeout));
  ::unsetenv(variable);
  failure_of(ErrorCode::unavailable, [&] { sql::connect(bare, kTimeout); });
}

TEST_P(Driver, AFailureAfterSomeRowsIsAnError) {
  create_numbers(8);
  const auto rows = database->query(
      "SELECT (SELECT id FROM numbers b WHERE b.id = 1 OR b.id + 200 = a.id) FROM numbers a");
  ASSERT_TRUE(rows->next());
  failure_of(ErrorCode::unavailable, [&] {
    while (rows->next()) {
    }
  });
}

TEST_P(Driver, ThePoolOutlivesACrashOfTheServer) {
  sql::Pool pool(sql::Url::parse(url), kTimeout, 1);
  pool.take()->execute("SELECT 1");
  server().kill();
  failure_of(ErrorCode::unavailable, [&] { database->execute("SELECT 1"); });
  failure_of(ErrorCode::unavailable, [&] { pool.take(); });
  server().start();
  EXPECT_EQ(cells_of(*pool.take(), "SELECT 1"), Cells{"1"});
}

TEST_P(Driver, ASilentServerTimesOut) {
  const auto impatient = sql::connect(sql::Url::parse(url), std::chrono::seconds(1));
  failure_of(ErrorCode::unavailable, [&] {
    cells_of(*impatient, is_postgres() ? "SELECT pg_sleep(9)" : "SELECT SLEEP(9)");
  });
  EXPECT_FALSE(impatient->is_usable());
}

TEST_P(Driver, ACutResultIsAnErrorAndNotAShortOne) {
  create_numbers(12);
  Proxy proxy(server().port());
  const auto proxied = connect(server().at_port(url, proxy.port()));
  proxy.spoil(Proxy::Fault::cut_reply, "trigger");
  failure_of(ErrorCode::unavailable, [&] {
    cells_of(*proxied, "SELECT * FROM numbers WHERE label <> ?", {Text{"trigger"}});
  });
}

TEST_P(Driver, ThePoolReusesSoundConnectionsAndReplacesOthers) {
  create_numbers(4);
  sql::Pool pool(sql::Url::parse(url), kTimeout, 1);
  const std::string session = is_postgres() ? "SELECT pg_backend_pid()" : "SELECT CONNECTION_ID()";
  const Cells first = cells_of(*pool.take(), session);
  EXPECT_EQ(cells_of(*pool.take(), session), first);
  EXPECT_TRUE(pool.take()->query("SELECT * FROM numbers")->next());
  const Cells second = cells_of(*pool.take(), session);
  EXPECT_NE(second, first);
  pool.take()->execute("START TRANSACTION");
  EXPECT_NE(cells_of(*pool.take(), session), second);
}

TEST_P(Driver, VerifyFullRefusesAServerThatCannotProveItsName) {
  failure_of(ErrorCode::unavailable, [&] { connect(url + "?sslmode=verify-full"); });
}

TEST_P(Driver, TheServerCannotReadOurFiles) {
  if (is_postgres()) {
    GTEST_SKIP() << "only MySQL has LOAD DATA LOCAL";
  }
  const ScratchFolder folder;
  std::ofstream(folder.path() / "file") << "1\n";
  database->execute("SET GLOBAL local_infile = 1");
  database->execute("CREATE TABLE t (n INT)");
  failure_of(ErrorCode::unavailable, [&] {
    connect(url)->execute(
        fmt::format("LOAD DATA LOCAL INFILE '{}/file' INTO TABLE t", folder.path().string()));
  });
  EXPECT_EQ(cells_of(*database, "SELECT * FROM t"), Cells{});
}

TEST(SqlUrl, GivesEachPartDecoded) {
  const sql::Url url = sql::Url::parse("postgresql://a%40b:p@ss:%2F@[::1]:6/d%20b?sslmode=require");
  EXPECT_EQ(url.user, "a@b");
  EXPECT_EQ(url.password, "p@ss:/");
  EXPECT_EQ(url.options.at("sslmode"), "require");
  EXPECT_EQ(url.to_string(), "postgres://[::1]:6/d b");
  EXPECT_EQ(sql::Url::parse("mariadb://h/d?password=x").to_string(), "mysql://h:3306/d");
  EXPECT_EQ(sql::Url::parse("mysql://%2Frun%2Fsocket/d").host, "/run/socket");
}

TEST(SqlUrl, IsRefusedWithoutBeingQuoted) {
  for (const char* text : {"oracle://u:hunter2@h/d", "mysql://u:hunter2@h", "mysql://u:hunter2/d",
                           "mysql://u:hunter2@/d", "mysql://u:hunter2%@h/d",
                           "mysql://u:hunter2%00@h/d", "mysql://h/d?password=x@hunter2/d"}) {
    const std::string message =
        failure_of(ErrorCode::invalid_setting, [&] { sql::Url::parse(text); });
    EXPECT_EQ(message.find("hunter2"), std::string::npos) << message;
  }
}

}  // namespace
}  // namespace riffle::test
