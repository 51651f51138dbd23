#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "riffle/riffle.h"
#include "sql/fixture.h"
#include "support/redis_server.h"
#include "support/refusal.h"

namespace riffle::test {

// The same writes go to a collection with an archive and to a twin without one.
class Twins : public OnEveryDatabase {
 protected:
  static constexpr const char* kOld = "2001-01-01";
  static constexpr const char* kRecent = "2999-01-01";

  Options options() const { return {.prefix = prefix_, .archive_url = url}; }
  Collection open(const Options& options) const {
    return Client(redis_url_, options).collection("items");
  }

  // `fields` follows an int id and the time `at`, and `rest` follows the fields.
  static std::string schema(std::string_view fields, std::string_view rest = "",
                            bool archives = true) {
    return fmt::format(
        R"({{"id": "id", "shards": 3, "fields": {{"id": "int", "at": "timestamp", {}}}{}{}}})",
        fields, rest, archives ? R"(, "archive": {"field": "at", "keep": "90d"})" : "");
  }

  void create(std::string_view fields = R"("n": "int")", std::string_view rest = "") {
    tiered_ = Client(redis_url_, options()).create("items", schema(fields, rest));
    plain_ = Client(shared_redis().url(), {.prefix = unique_prefix()})
                 .create("items", schema(fields, rest, false));
  }

  // Its time rises with its id, and its `n` does not.
  static std::string record(int id, const char* day, std::string_view more = "") {
    return fmt::format(R"({{"id":{},"at":"{}T00:00:00.{:06}Z","n":{}{}}})", id, day, id,
                       id * 7919 % 1009, more);
  }

  void put(const std::vector<std::string>& records) {
    EXPECT_EQ(tiered_->put_many(records).written, records.size());
    EXPECT_EQ(plain_->put_many(records).written, records.size());
  }

  void put_range(int first, int count, const char* day) {
    std::vector<std::string> records;
    for (int id = first; id < first + count; ++id) {
      records.push_back(record(id, day));
    }
    put(records);
  }

  // Ids from 0 are archived, and then `recent` more are not.
  void create_and_archive(int old, int recent) {
    create();
    put_range(0, old, kOld);
    put_range(old, recent, kRecent);
    ASSERT_EQ(tiered_->archive(), old);
  }

  Page expect_same(const Query& query) const { return expect_same(*tiered_, query); }
  Page expect_same(const Collection& tiered, const Query& query) const {
    Page page = tiered.query(query);
    Page expected = plain_->query(query);
    if (query.sort == "_created") {  // Each twin has its own times.
      expected.start_cursor = page.start_cursor;
      expected.end_cursor = page.end_cursor;
    }
    EXPECT_EQ(to_json(page), to_json(expected))
        << query.filter.substr(0, 200) << " by " << query.sort;
    return page;
  }

  void expect_all_there() const {
    expect_same({.filter = "n >= 0", .sort = "n", .limit = 1000});
    EXPECT_EQ(tiered_->describe().count, plain_->describe().count);
  }

  static std::vector<std::string> exported(const Collection& collection, const Query& query) {
    std::vector<std::string> all;
    Export records = collection.export_records(query);
    for (auto batch = records.next(); !batch.empty(); batch = records.next()) {
      all.insert(all.end(), batch.begin(), batch.end());
    }
    return all;
  }

  // The names of the database's tables that end in `role`.
  std::vector<std::string> tables(const std::string& role = "") const {
    const auto rows = database->query(
        fmt::format("SELECT table_name FROM information_schema.tables WHERE table_schema = {} AND "
                    "table_name LIKE '%{}'",
                    is_postgres() ? "current_schema()" : "DATABASE()", role));
    std::vector<std::string> names;
    while (rows->next()) {
      names.emplace_back(*rows->cell(0));
    }
    return names;
  }

  std::vector<std::string> keys(std::string_view role) const {
    return shared_redis().command({"KEYS", fmt::format("{}:items:*{}", prefix_, role)});
  }

  const std::string prefix_ = unique_prefix();
  std::string redis_url_ = shared_redis().url();
  std::optional<Collection> tiered_;
  std::optional<Collection> plain_;
};

}  // namespace riffle::test

#define ON_EVERY_DATABASE(suite)                                     \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(kSqlProducts), \
                           testing::PrintToStringParamName())
