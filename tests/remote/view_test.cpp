#include <set>
#include <thread>
#include <utility>

#include "remote/fixture.h"
#include "support/cluster.h"
#include "support/refusal.h"

namespace riffle::test {
namespace {

using Views = RemoteTest;

constexpr std::string_view kThreeViews = R"([{"sort": "-score"},
    {"by": ["group"], "sort": "score"}, {"by": ["tags", "group"], "sort": "-score"}])";

Listing scored_between(int low, int high) {
  return {fmt::format("score BETWEEN {} AND {}", low, high),
          [=](const Item& item) { return item.score >= low && item.score <= high; }};
}

Listing both(const Listing& one, const Listing& other) {
  return {one.filter + " AND " + other.filter,
          [=](const Item& item) { return one.holds(item) && other.holds(item); }};
}

TEST_F(Views, AnswerEqualitiesAndRangesInBothDirections) {
  create(2500, kThreeViews);
  const Listing odd{"tags = 'odd'", &Item::is_odd};
  const Listing scored{"score IS NOT NULL",
                       [](const Item& item) { return item.score.has_value(); }};
  const Listing tied{"score = 7", [](const Item& item) { return item.score == 7; }};
  for (Listing listing :
       {Listing{}, scored, tied, scored_between(10, 150), in_group(2), in_group(9),
        both(in_group(1), scored_between(0, 99)), both(odd, in_group(3))}) {
    for (const char* sort : {"score", "-score"}) {
      listing.sort = sort;
      check_all_paging(listing, "view");
    }
  }
  EXPECT_EQ(stats().scans, 0U);
}

TEST_F(Views, AFirstOrCursorPageTakesTwoRoundTripsAndAnyOtherAtMostSix) {
  create(12'000, R"([{"sort": "-score"}])");
  check({});
  for (const char* sort : {"score", "-score"}) {
    const Listing listing{.sort = sort};
    Query query = listing.query();
    const Page first = ask(query);
    EXPECT_EQ(first.explain->round_trips, 2U);
    query.after = first.end_cursor;
    EXPECT_EQ(ask(query).explain->round_trips, 2U);

    const std::vector<Item> all = expected(listing);
    query = listing.query();
    for (size_t offset = 100; offset < all.size(); offset += 470) {
      query.offset = offset;
      const Page page = ask(query);
      expect_page(page, all, offset);
      EXPECT_LE(page.explain->round_trips, 6U);
    }
  }
}

TEST_F(Views, PageExactlyWhenOneShardHoldsAllTheFirstRecords) {
  create(600, R"([{"sort": "-score"}])");
  const auto records = shared_redis().command({"KEYS", options_.prefix + ":*:records"});
  const auto in_one_shard = shared_redis().command({"HVALS", records.front()});
  for (int id = 0; id < 600; ++id) {
    const auto holds_it = [&](const std::string& stored) {
      return stored.ends_with(model_[id].json());
    };
    if (std::ranges::any_of(in_one_shard, holds_it)) {
      put({id, 0, 1000 + id});
    }
  }
  const Explanation explanation = check({});
  EXPECT_EQ(explanation.source, "view");
  EXPECT_GT(explanation.round_trips, 2U);
}

TEST_F(Views, PagingCopiesNothingInRedis) {
  RedisServer server;
  create(1500, R"([{"sort": "-score"}])", server.url());
  const std::string changes = server.info("rdb_changes_since_last_save");
  check_all_paging({}, "view");
  EXPECT_EQ(server.info("rdb_changes_since_last_save"), changes);
}

TEST_F(Views, AndResultSetsPageAcrossTheSlotsOfACluster) {
  RedisCluster cluster;
  create(2000, R"([{"sort": "-score"}])", cluster.url());
  check_all_paging({.sort = "score"}, "view");
  EXPECT_EQ(check(in_group(1)).source, "scan");
  put_random(0, 50);
  check_all_paging(in_group(1), "result set");
  EXPECT_EQ(check(in_group(1)).round_trips, 2U);

  // While a slot moves, Redis refuses scripts that declare a key which does not exist.
  RedisServer& source = cluster.nodes().front();
  const std::string key = keys("set", source).at(0);
  cluster.move_slot(key, cluster.master_other_than(source), [&, is_first = true]() mutable {
    if (std::exchange(is_first, false)) {
      EXPECT_EQ(check(in_group(2)).source, "scan");
    }
  });
  check(in_group(1));
}

TEST_F(Views, AMissingViewIsAnErrorAndNotAShortList) {
  create(100, R"([{"sort": "-score"}])");
  check({});
  shared_redis().command(
      {"DEL", shared_redis().command({"KEYS", options_.prefix + ":*view*"}).at(0)});
  EXPECT_TRUE(refuses([&] { ask(Listing{}.query()); }, ErrorCode::data_loss));
}

TEST_F(Views, NarrowAScanThatTheyCannotAnswer) {
  options_.max_result_sets = 0;
  create(3000, kThreeViews);
  Listing listing = both(scored_between(20, 23), {"tags != 'even'", &Item::is_odd});
  check_all_paging(listing, "scan");
  EXPECT_NE(check(listing).plan.find("view"), std::string::npos);
  listing = both(scored_between(20, 180), {"tags != 'even'", &Item::is_odd});
  EXPECT_EQ(check(listing).plan.find("view"), std::string::npos);
}

// Records 0 to 39 keep changing places within the listing, and the others stay as they are.
TEST_F(Views, NoSourceLosesOrRepeatsARecordThatMovesWhileItIsRead) {
  create(3000, kThreeViews);
  for (int id = 0; id < 40; ++id) {
    put({id, 1, 20});
  }
  std::jthread mover([&](const std::stop_token& stop) {
    for (int turn = 0; !stop.stop_requested(); ++turn) {
      writer_->put(Item{turn % 40, 1, 20 + turn % 3}.json());
    }
  });
  const Listing viewed = scored_between(20, 22);
  const Listing narrowed = both(viewed, {"tags != 'even'", &Item::is_odd});
  const Listing scanned{"NOT (NOT score >= 20 OR score > 22)", viewed.holds};
  for (const size_t max_result_sets : {0, 8}) {
    options_.max_result_sets = max_result_sets;
    reconnect();
    for (int turn = 0; turn < 24; ++turn) {
      const Listing& listing = turn % 3 == 0 ? viewed : turn % 3 == 1 ? narrowed : scanned;
      Query query = listing.query();
      query.limit = 1000;
      query.around = 1;
      query.fields = {"id"};
      const Page page = ask(query);
      EXPECT_EQ(page.total, expected(listing).size());
      EXPECT_EQ(std::set(page.items.begin(), page.items.end()).size(), page.total);
      EXPECT_EQ(page.items.at(page.position.value() - 1), R"({"id":1})");
    }
  }
}

}  // namespace
}  // namespace riffle::test
