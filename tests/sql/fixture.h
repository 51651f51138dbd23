#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "riffle/error.h"
#include "sql/connection.h"
#include "support/sql_server.h"

namespace riffle::test {

// Gives each test an empty database, on each product in turn.
class OnEveryDatabase : public testing::TestWithParam<SqlProduct> {
 protected:
  static constexpr std::chrono::seconds kTimeout{60};

  void SetUp() override {
    if (const std::string why = SqlServer::why_missing(GetParam()); !why.empty()) {
      GTEST_SKIP() << why;
    }
    url = server().new_database();
    database = connect(url);
  }

  static SqlServer& server() { return shared_sql(GetParam()); }
  static bool is_postgres() { return GetParam() == SqlProduct::postgres; }

  static std::unique_ptr<sql::Connection> connect(const std::string& url) {
    return sql::connect(sql::Url::parse(url), kTimeout);
  }

  // A table `numbers` of `id` from 1 to 2 to the `power`, and a `label`.
  void create_numbers(int power) {
    database->execute("CREATE TABLE numbers (id BIGINT PRIMARY KEY, label VARCHAR(100))");
    database->execute("INSERT INTO numbers VALUES (1, ?)", {sql::Text{std::string(100, 'x')}});
    for (int step = 0; step < power; ++step) {
      database->execute("INSERT INTO numbers SELECT id + ?, label FROM numbers",
                        {int64_t{1} << step});
    }
  }

  std::string url;
  std::unique_ptr<sql::Connection> database;
};

// The message of the error that `action` must throw.
inline std::string failure_of(ErrorCode code, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(to_string(error.code()), to_string(code)) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

}  // namespace riffle::test
