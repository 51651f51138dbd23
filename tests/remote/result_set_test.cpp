#include <thread>

#include "remote/fixture.h"

namespace riffle::test {
namespace {

using namespace std::chrono_literals;

using ResultSets = RemoteTest;
using PageCache = RemoteTest;

int64_t milliseconds_to_live(const std::string& key) {
  return std::stoll(shared_redis().command({"PTTL", key}).at(0));
}

TEST_F(ResultSets, ServeEveryKindOfPageAfterOneScan) {
  create(2400);
  const Listing listing{"group != 0", [](const Item& item) { return item.group != 0; }};
  EXPECT_EQ(check(listing).source, "scan");
  check_all_paging(listing, "result set");
  EXPECT_EQ(check(listing).round_trips, 2U);
  EXPECT_EQ(stats().scans, 1U);
}

TEST_F(ResultSets, AreSharedByEquivalentFiltersAndByClients) {
  create(200);
  Listing listing{"group = 1 AND tags = 'odd'",
                  [](const Item& item) { return item.group == 1 && item.is_odd(); }};
  check(listing);
  reconnect();
  listing.filter = "tags = 'odd' and group IN (1)";
  EXPECT_EQ(check(listing).source, "result set");
  listing.sort = "score";
  EXPECT_EQ(check(listing).source, "scan");
}

TEST_F(ResultSets, CacheAnEmptyResult) {
  create(50);
  EXPECT_EQ(check(in_group(9)).source, "scan");
  EXPECT_EQ(check(in_group(9)).source, "result set");
  put({1000, 9, 1});
  EXPECT_EQ(check(in_group(9)).source, "result set");
}

TEST_F(ResultSets, CatchUpWithFewWritesAndWithManyWithoutAScan) {
  create(300);
  check({});
  check(in_group(1));
  put({7, 1, 500});
  put({7, 2, 501});
  put({8, 1, std::nullopt});
  remove(expected(in_group(1)).front().id);
  check(in_group(1));
  put_random(100, 9000);
  check(in_group(1), 700);
  check({}, 4000);
  EXPECT_EQ(stats().scans, 2U);
}

TEST_F(ResultSets, AreRebuiltWhenTheLogHasMovedOn) {
  options_.log_bytes = 4096;
  create(100);
  check(in_group(1));
  for (int round = 0; round < 8; ++round) {
    put_random(0, 200);
  }
  EXPECT_EQ(check(in_group(1)).source, "scan");
  EXPECT_EQ(check(in_group(1)).source, "result set");
}

TEST_F(ResultSets, AHitRenewsTheTtlAndStillSeesEveryWrite) {
  create(100);
  check(in_group(1));
  const std::string key = keys("set").at(0);
  shared_redis().command({"PEXPIRE", key, "60000"});
  wait_until("a renewal", [&] {
    check(in_group(1));
    return milliseconds_to_live(key) > 60'000;
  });
  put({1, 1, 999});
  EXPECT_EQ(check(in_group(1)).source, "result set");
}

TEST_F(ResultSets, AWriteDoesNotBringBackOneThatExpired) {
  options_.result_set_ttl = 50ms;
  create(100);
  check(in_group(1));
  wait_until("the sets expire", [&] { return keys("set").empty(); });
  put({1, 1, 999});
  EXPECT_TRUE(keys("set").empty());
  EXPECT_EQ(check(in_group(1)).source, "scan");
}

TEST_F(ResultSets, TheLeastRecentlyUsedMakesRoom) {
  options_.max_result_sets = 2;
  create(100);
  for (const int group : {0, 1, 0, 2}) {
    check(in_group(group));
  }
  EXPECT_EQ(keys("set").size(), 2 * kShards);
  EXPECT_EQ(check(in_group(0)).source, "result set");
  EXPECT_EQ(check(in_group(1)).source, "scan");
}

TEST_F(ResultSets, StayWithinTheBudgetOfMembersAsTheyComeAndGrow) {
  options_.max_result_set_members = 150;
  create(400);
  check({});
  EXPECT_TRUE(keys("set").empty());
  check(in_group(0));
  check(in_group(1));
  EXPECT_EQ(keys("set").size(), kShards);
  put_random(400, 400);
  check(in_group(1));
  EXPECT_TRUE(keys("set").empty());
}

TEST_F(ResultSets, GoWithTheirCollection) {
  create(100);
  check(in_group(1));
  reader_->drop("items");
  EXPECT_EQ(shared_redis().command({"KEYS", options_.prefix + ":items:*"}).size(), 0U);
}

TEST_F(ResultSets, DeletingAnySetOrLockAtAnyMomentChangesNoAnswer) {
  create(400);
  const std::jthread vandal([&](const std::stop_token& stop) {
    std::mt19937 random(2);
    while (!stop.stop_requested()) {
      for (const char* roles : {":*}:set:*", ":*}:lock:*", ":*}:set-*"}) {
        const auto found = shared_redis().command({"KEYS", options_.prefix + roles});
        if (!found.empty() && random() % 3 == 0) {
          shared_redis().command({"DEL", found[random() % found.size()]});
        }
      }
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 8000));
    }
  });
  for (int turn = 0; turn < 100; ++turn) {
    put_random(turn * 3, 3);
    check(in_group(turn % 2), turn % 50);
  }
}

TEST_F(ResultSets, QueriesWorkWhenRedisIsFull) {
  RedisServer server;
  create(300, R"([{"sort": "score"}])", server.url());
  check(in_group(0));
  put({1, 0, 999});
  check(in_group(1));
  server.command({"CONFIG", "SET", "maxmemory", "1"});
  EXPECT_EQ(check({}).source, "view");
  EXPECT_EQ(check(in_group(1)).source, "result set");
  EXPECT_EQ(check(in_group(0)).source, "scan");
  EXPECT_EQ(check(in_group(2)).source, "scan");
  EXPECT_EQ(keys("set", server).size(), 2 * kShards);
}

TEST_F(ResultSets, LeaveRoomForRecords) {
  RedisServer server;
  create(4000, "[]", server.url());
  check(in_group(9));
  const uint64_t used = std::stoull(server.info("used_memory"));
  server.command({"CONFIG", "SET", "maxmemory", std::to_string((used + 300'000) / 9 * 10)});
  check({});
  EXPECT_EQ(check({}).source, "scan");
  check(in_group(8));
  EXPECT_EQ(check(in_group(8)).source, "result set");
}

TEST_F(ResultSets, QueriesWorkForAnAccountThatMayNotWrite) {
  RedisServer server;
  create(300, "[]", server.url());
  check(in_group(0));
  server.command({"ACL", "SETUSER", "viewer", "on", ">secret", "~*", "+@all", "-@write"});
  url_ = fmt::format("redis://viewer:secret@127.0.0.1:{}", server.port());
  reconnect();
  EXPECT_EQ(check(in_group(0)).source, "result set");
  EXPECT_EQ(check(in_group(1)).source, "scan");
  put({1, 0, 999});
  EXPECT_EQ(check(in_group(0)).source, "scan");
}

TEST_F(ResultSets, WithinMaxStalenessAnswerAtOnceAndRefreshInTheBackground) {
  create(100);
  const std::vector<Item> before = expected(in_group(1));
  check(in_group(1));
  put({before.front().id, 2, 0});
  Query query = in_group(1).query();
  query.max_staleness = 3600;
  expect_page(ask(query), before, 0);
  wait_until("the refresh", [&] { return ask(query).total != before.size(); });
  expect_page(ask(query), expected(in_group(1)), 0);

  put({before.back().id, 2, 0});
  query.max_staleness = 0.001;
  std::this_thread::sleep_for(2ms);
  expect_page(ask(query), expected(in_group(1)), 0);
}

TEST_F(ResultSets, AWarmQueryIsBuiltAtOnceKeptCurrentAndRestored) {
  create(100);
  reader_->collection("items").keep_warm(in_group(1).query());
  const auto members = [&] {
    size_t count = 0;
    for (const std::string& key : keys("set")) {
      count += std::stoul(shared_redis().command({"ZCARD", key}).at(0));
    }
    return count;
  };
  const size_t at_first = members();
  EXPECT_EQ(at_first, expected(in_group(1)).size() + kShards);
  put({1000, 1, 1});
  wait_until("it catches up", [&] { return members() == at_first + 1; });
  shared_redis().command({"DEL", keys("set").at(0)});
  wait_until("it is rebuilt", [&] { return members() == at_first + 1; });
  EXPECT_EQ(check(in_group(1)).source, "result set");
}

TEST_F(PageCache, ServesARepeatedPageInOneRoundTripButNeverOutlivesAWrite) {
  options_.page_cache_bytes = 1 << 20;
  create(200, R"([{"sort": "-score"}])");
  for (const Listing& listing : {Listing{}, in_group(1)}) {
    EXPECT_NE(check(listing).source, "page cache");
    const Explanation again = check(listing);
    EXPECT_EQ(again.source, "page cache");
    EXPECT_EQ(again.round_trips, 1U);
    EXPECT_NE(check(listing, 20).source, "page cache");
    put({1, 1, model_[1].score.value_or(0) + 1000});
    EXPECT_NE(check(listing).source, "page cache");
  }
  EXPECT_EQ(stats().page_cache_hits, 2U);
}

TEST_F(PageCache, AsksRedisNothingWithinMaxStaleness) {
  options_.page_cache_bytes = 1 << 20;
  create(200);
  Query query = in_group(1).query();
  query.max_staleness = 3600;
  const uint64_t total = ask(query).total;
  put({1000, 1, 1});
  EXPECT_EQ(ask(query).explain->round_trips, 0U);
  wait_until("the refresh", [&] { return ask(query).total == total + 1; });
}

TEST_F(PageCache, KeepsTheRecentlyUsedPagesWithinItsBudget) {
  options_.page_cache_bytes = 48 << 10;
  create(200, R"([{"sort": "-score"}])");
  check({});
  for (size_t offset = 1; offset < 30; ++offset) {
    check({}, offset);
    EXPECT_EQ(check({}).source, "page cache");
  }
  EXPECT_EQ(check({}, 1).source, "view");
}

TEST_F(PageCache, TellsApartQueriesThatDifferOnlyInTheirFacets) {
  options_.page_cache_bytes = 1 << 20;
  create(200);
  Query query = in_group(1).query();
  query.facets = {{.field = "group"}};
  EXPECT_EQ(ask(query).facets.at(0).values.size(), 1U);
  query.facets = {{.field = "group", .exclude_own = true}};
  EXPECT_EQ(ask(query).facets.at(0).values.size(), size_t{kGroups});
  query.facets = {{.field = "group", .limit = 2, .exclude_own = true}};
  EXPECT_EQ(ask(query).facets.at(0).values.size(), 2U);
}

}  // namespace
}  // namespace riffle::test
