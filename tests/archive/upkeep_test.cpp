#include "archive/upkeep.h"

#include <future>

#include "archive/archive_fixture.h"
#include "archive/move.h"
#include "store/catalog.h"

namespace riffle::test {
namespace {

class ArchiveUpkeep : public Twins {
 protected:
  int64_t count_rows(const std::string& table) const {
    int64_t count = 0;
    for (const auto rows = database->query("SELECT COUNT(*) FROM " + table); rows->next();) {
      count = rows->integer(0);
    }
    return count;
  }
};
ON_EVERY_DATABASE(ArchiveUpkeep);

TEST(ArchiveSchema, RefusesARuleThatIsNotATimeAndAPeriod) {
  const Client client(shared_redis().url(), {.prefix = unique_prefix()});
  for (const char* rule : {R"({"field": "at"})", R"({"field": "n", "keep": "1d"})",
                           R"({"field": "all", "keep": "1d"})", R"({"field": "no", "keep": "1d"})",
                           R"({"field": "at", "keep": "-1d"})", R"({"field": "at", "keep": "1y"})",
                           R"({"field": "at", "keep": "9999999999999d"})"}) {
    const std::string schema = fmt::format(
        R"({{"fields": {{"at": "timestamp", "all": "timestamp[]", "n": "int"}}, "archive": {}}})",
        rule);
    EXPECT_TRUE(refuses([&] { client.create("items", schema); }, ErrorCode::invalid_schema))
        << rule;
  }
}

TEST_P(ArchiveUpkeep, AnAlterReachesArchivedRecordsWhileTheyAreWrittenTo) {
  create(R"("x": "int")");
  put_range(0, 200, kOld);
  ASSERT_EQ(tiered_->archive(), 200U);
  auto altering =
      std::async(std::launch::async, [&] { open(options()).alter(schema(R"("n": "int")")); });
  for (int id = 0; id < 200; id += 9) {
    EXPECT_TRUE(tiered_->remove(id) && plain_->remove(id));
  }
  altering.get();
  plain_->alter(schema(R"("n": "int")", "", false));
  expect_all_there();
  EXPECT_EQ(tiered_->verify(), std::vector<std::string>());
}

TEST_P(ArchiveUpkeep, AnAlterThatArchivedRecordsCannotFollowIsRefused) {
  create();
  tiered_->alter(schema(R"("n": "int")", "", false));
  tiered_->alter(schema(R"("n": "int")"));
  put({record(7, kOld, R"(,"x":"text")")});
  ASSERT_EQ(tiered_->archive(), 1U);
  EXPECT_TRUE(refuses([&] { tiered_->alter(schema(R"("x": "int")")); }, ErrorCode::invalid_schema,
                      "the id 7"));
  EXPECT_TRUE(refuses([&] { tiered_->alter(schema(R"("n": "int")", "", false)); },
                      ErrorCode::invalid_schema, "keep"));
  EXPECT_FALSE(tiered_->describe().next_schema);
  expect_all_there();
}

TEST_P(ArchiveUpkeep, AnotherDatabaseOrAnOlderOneIsAnError) {
  create_and_archive(20, 5);
  const Collection misled = open({.prefix = prefix_, .archive_url = server().new_database()});
  EXPECT_TRUE(refuses([&] { misled.query({.filter = "n > 0"}); }, ErrorCode::unavailable));
  EXPECT_TRUE(refuses([&] { misled.archive(); }, ErrorCode::unavailable));

  database->execute("DELETE FROM " + tables("moves").at(0) + " WHERE shard = 1");
  EXPECT_TRUE(refuses([&] { tiered_->query({.filter = "n > 0"}); }, ErrorCode::data_loss));
  EXPECT_TRUE(refuses([&] { tiered_->archive(); }, ErrorCode::data_loss));
  EXPECT_EQ(tiered_->verify().size(), 1U);
}

TEST_P(ArchiveUpkeep, RowsThatTheDatabaseLostAreReportedAndRepaired) {
  create_and_archive(20, 5);
  database->execute("DELETE FROM " + tables("records").at(0) + " WHERE shard = 1");
  EXPECT_TRUE(refuses([&] { tiered_->query({.limit = 100}); }, ErrorCode::data_loss));
  EXPECT_TRUE(refuses([&] { tiered_->export_records({}); }, ErrorCode::data_loss));
  EXPECT_EQ(tiered_->verify().size(), 1U);
  const int64_t left = count_rows(tables("records").at(0));
  tiered_->repair();
  EXPECT_EQ(tiered_->verify(), std::vector<std::string>());
  EXPECT_EQ(tiered_->query({.limit = 100}).items.size(), left + 5);

  for (const std::string& table : tables("records")) {
    database->execute("DELETE FROM " + table);
  }
  EXPECT_TRUE(refuses([&] { tiered_->query({.filter = "n > 0"}); }, ErrorCode::data_loss));
}

TEST_P(ArchiveUpkeep, ARepairOfRedisKeepsWhatIsArchived) {
  create_and_archive(20, 0);
  for (const std::vector<const char*>& roles :
       {std::vector{"state", "head"}, {"records"}, {"head", "records", "log"}}) {
    for (const char* role : roles) {
      for (const std::string& key : keys(role)) {
        shared_redis().command({"DEL", key});
      }
    }
    EXPECT_FALSE(tiered_->verify().empty());
    tiered_->repair();
    expect_all_there();
  }
}

TEST_P(ArchiveUpkeep, MovesThatRedisLostInAFailoverAreUndone) {
  RedisServer redis;
  redis_url_ = redis.url();
  create_and_archive(20, 0);
  put_range(20, 20, kOld);
  const auto lose_later_writes = [&](const auto& write) {
    redis.command({"SAVE"});
    write();
    redis.kill();
    redis.start();
    expect_all_there();
  };
  lose_later_writes([&] {
    tiered_->remove_matching("id < 10");
    tiered_->put(record(50, kOld));
    EXPECT_EQ(tiered_->archive(), 21U);
  });
  EXPECT_EQ(tiered_->archive(), 20U);
  expect_all_there();

  // This Redis now seems to be much older than the database.
  lose_later_writes([&] { tiered_->remove(3); });
  const std::string moves = tables("moves").at(0);
  database->execute(fmt::format(
      "INSERT INTO {0} SELECT shard, MAX(stamp) + 3600000000, 0, 0, 0 FROM {0} GROUP BY shard",
      moves));
  EXPECT_TRUE(refuses([&] { tiered_->archive(); }, ErrorCode::data_loss, "older state"));
  tiered_->repair();
  EXPECT_EQ(tiered_->archive(), 0U);
  expect_all_there();
}

TEST_P(ArchiveUpkeep, SupersededRowsAndTablesGoAfterADay) {
  create();
  put({record(1, kOld, R"(,"tags":[1,2])"), record(2, kOld, R"(,"tags":[3])")});
  ASSERT_EQ(tiered_->archive(), 2U);
  EXPECT_TRUE(tiered_->remove(1) && plain_->remove(1));
  tiered_->alter(schema(R"("n": "int", "tags": "int[]")"));
  tiered_->archive();
  EXPECT_EQ(tables().size(), 5U);

  const store::Catalog catalog(redis_url_, options());
  redis::Call call = catalog.begin_call();
  const store::Store store = catalog.open(catalog.get("items", call));
  archive::Database archived(options());
  archive::purge({store, archived}, archive::microseconds_now() + 1'000'000);
  EXPECT_EQ(tables().size(), 3U);
  EXPECT_EQ(count_rows(tables("records").at(0)), 1);
  EXPECT_EQ(count_rows(tables("lists").at(0)), 1);
  expect_all_there();
}

TEST_P(ArchiveUpkeep, ADropNeedsTheDatabaseAndLeavesNothingInEitherTier) {
  create_and_archive(20, 5);
  expect_all_there();
  EXPECT_TRUE(refuses([&] { Client(redis_url_, {.prefix = prefix_}).drop("items"); },
                      ErrorCode::unavailable, "archive_url"));
  expect_all_there();
  Client(redis_url_, options()).drop("items");
  EXPECT_EQ(tables(), std::vector<std::string>());
  EXPECT_EQ(keys("backfill"), std::vector<std::string>());
}

}  // namespace
}  // namespace riffle::test
