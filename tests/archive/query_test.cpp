#include <nlohmann/json.hpp>

#include "archive/archive_fixture.h"

namespace riffle::test {
namespace {

using ArchiveQuery = Twins;
ON_EVERY_DATABASE(ArchiveQuery);

std::string with_text(const std::string& text) {
  return fmt::format(R"(,"k":{0},"tags":[{0},"other"])", nlohmann::json(text).dump());
}

TEST_P(ArchiveQuery, PagesOnTheBorderNeitherRepeatNorSkip) {
  create_and_archive(23, 12);
  put({record(5, kOld), R"({"id":99})"});  // An old record in Redis, and one without a time.
  for (const char* sort : {"-at", "at", "-id", "n"}) {
    for (uint64_t offset = 0; offset < 40; offset += 3) {
      expect_same({.sort = sort, .limit = 5, .offset = offset});
    }
    Page page = expect_same({.sort = sort, .limit = 5});
    while (page.has_next) {
      page = expect_same({.sort = sort, .limit = 5, .after = page.end_cursor});
    }
    while (page.has_prev) {
      page = expect_same({.sort = sort, .limit = 5, .before = page.start_cursor});
    }
  }
}

TEST_P(ArchiveQuery, FindsDeepPagesWhereTheTiersInterleave) {
  create_and_archive(2500, 1200);
  put_range(700, 300, kOld);
  for (const char* sort : {"n", "-n,at", "-at", "at", "_created"}) {
    for (const uint64_t offset : {290, 1100, 1350, 2400, 3690, 5000}) {
      expect_same({.filter = "n != 3", .sort = sort, .offset = offset});
    }
    expect_same({.sort = sort, .around = Id(1500)});
    expect_same({.sort = sort, .around = Id(3000)});
  }
  EXPECT_EQ(exported(*tiered_, {.filter = "n > 9", .sort = "-n"}),
            exported(*plain_, {.filter = "n > 9", .sort = "-n"}));
}

TEST_P(ArchiveQuery, ComparesTextAsRiffleDoesWhateverTheCollation) {
  create(R"("k": "keyword", "tags": "text[]")", R"(, "views": [{"by": ["k"], "sort": "-at"}])");
  const std::vector<std::string> texts = {"a", "A", "a ",  "a  ",  "😀", "😁",
                                          "%", "_", "\\",  "a\\%", "",  "é",
                                          "e", "!", "a!b", "';",   "?", {"a\0", 2}};
  std::vector<std::string> records;
  records.reserve(texts.size());
  for (const std::string& text : texts) {
    records.push_back(record(static_cast<int>(records.size()), kOld, with_text(text)));
  }
  put(records);
  ASSERT_EQ(tiered_->archive(), texts.size());
  for (const std::string& text : texts) {
    for (const char* test : {"k =", "k <", "k CONTAINS", "NOT k ENDS WITH", "tags STARTS WITH"}) {
      expect_same({.filter = fmt::format("{} $q", test), .params = {{"q", text}}, .sort = "k"});
    }
  }
  for (const char* glob : {"?", "??", "[^a]", "[😀-😀]", "*[!-%]*", "[a-é]*", "*?[^ ]", "a*[b ]*"}) {
    expect_same({.filter = "k GLOB $q", .params = {{"q", glob}}, .sort = "-k", .facets = {{"k"}}});
  }
}

TEST_P(ArchiveQuery, SortsAndCountsStringsThatDifferOnlyAtTheirEnds) {
  create(R"("k": "keyword", "tags": "keyword[]")", R"(, "views": [{"by": ["k"], "sort": "k"}])");
  std::vector<std::string> records;
  for (const size_t length : {63, 64, 254, 255, 2000, 65'535}) {
    for (const char last : {'c', 'a', 'b', 'a'}) {
      const int id = static_cast<int>(records.size());
      records.push_back(record(id, kOld, with_text(std::string(length, 'x') + last)));
    }
  }
  put(records);
  ASSERT_EQ(tiered_->archive(), records.size());
  for (const uint64_t offset : {0, 9, 13, 17, 21}) {
    expect_same({.sort = "k", .limit = 2, .offset = offset});
  }
  expect_same({.sort = "-k", .limit = 1, .facets = {{"k"}, {"tags"}}});
  expect_same({.filter = "k = $q", .params = {{"q", std::string(64, 'x') + 'a'}}});
  expect_same({.filter = "id < 20 AND k GLOB '*x[ab]'", .limit = 0});

  // A database may give up on this one, but must then say so.
  try {
    expect_same({.filter = "k GLOB '*" + std::string(200, '?') + "[ab]'", .limit = 0});
  } catch (const Error& error) {
    EXPECT_FALSE(is_postgres()) << error.what();
  }
}

TEST_P(ArchiveQuery, TakesTheLongestListOfValues) {
  create(R"("k": "keyword", "tags": "keyword[]")");
  put({record(0, kOld, with_text("value 7")), record(1, kOld, with_text("VALUE 7")),
       record(2, kOld, with_text("value 9999")), record(3, kOld, with_text("value 9999 "))});
  ASSERT_EQ(tiered_->archive(), 4U);
  std::string values = "''";
  for (int number = 1; number < 10'000; ++number) {
    values += fmt::format(",'value {}'", number);
  }
  for (const char* test : {"k IN", "tags NOT IN"}) {
    EXPECT_EQ(expect_same({.filter = fmt::format("{} ({})", test, values)}).total, 2U);
  }
}

TEST_P(ArchiveQuery, NeedsNoDatabaseUnlessAnArchivedRecordCanMatch) {
  create_and_archive(30, 30);
  for (const Engine engine : {Engine::redis, Engine::local}) {
    const Collection without_database = open({.engine = engine, .prefix = prefix_});
    without_database.load_index();
    expect_same(without_database, {.filter = "at > '2002-01-01' AND n > 5", .facets = {{"n"}}});
    expect_same(without_database, {.filter = "NOT at < '2002-01-01'", .around = Id(40)});
    expect_same(without_database, {.filter = "id >= 30 OR at IS NULL"});
    expect_same(without_database, {.sort = "-at"});
    EXPECT_EQ(without_database.describe().count, 60U);
    EXPECT_TRUE(without_database.get(40));
    EXPECT_FALSE(without_database.get(100));

    const auto refused = [](const auto& action) {
      return refuses(action, ErrorCode::unavailable, "archive_url");
    };
    EXPECT_TRUE(refused([&] { without_database.query({.filter = "n > 5"}); }));
    EXPECT_TRUE(refused([&] { without_database.query({.sort = "-at", .page = 2}); }));
    EXPECT_TRUE(refused([&] { without_database.export_records({}); }));
    EXPECT_TRUE(refused([&] { without_database.get(3); }));
    EXPECT_TRUE(refused([&] { without_database.put(record(3, kOld)); }));
    EXPECT_TRUE(refused([&] { without_database.remove_matching("n > 5"); }));
    without_database.put(record(100, kRecent));
    EXPECT_TRUE(without_database.remove(100));
  }
  expect_all_there();
}

TEST_P(ArchiveQuery, AQueryOfTheHotPeriodTakesNoExtraRoundTrip) {
  create_and_archive(30, 30);
  Options local = options();
  local.engine = Engine::local;
  const Collection reader = open(local);
  reader.load_index();
  const Query query{.filter = "at > '2002-01-01'", .explain = true};
  EXPECT_EQ(reader.query(query).explain->round_trips, 1U);
}

TEST_P(ArchiveQuery, BackfillAnswersAgainWithoutTheDatabaseAndLeavesTheHotOrderAlone) {
  create_and_archive(60, 10);
  const Query old_page{.filter = "n > 5", .sort = "-at", .page = 2};
  const Query hot_page{.filter = "at > '2002-01-01'", .sort = "-at"};
  EXPECT_EQ(expect_same(old_page).source, "archive");
  Options unreachable = options();
  unreachable.archive_url = server().at_port(url, free_port());
  const Collection other = open(unreachable);
  EXPECT_EQ(expect_same(other, old_page).source, "backfill");
  EXPECT_EQ(expect_same(other, hot_page).total, 10U);
  EXPECT_TRUE(refuses([&] { other.query({.filter = "n > 6"}); }, ErrorCode::unavailable));

  ASSERT_FALSE(keys("backfill").empty());
  for (const std::string& key : keys("backfill")) {
    EXPECT_GT(std::stoll(shared_redis().command({"PTTL", key}).front()), 0);
  }
}

TEST_P(ArchiveQuery, NoCachedPageOutlivesAnotherProcesssWrite) {
  create_and_archive(60, 10);
  const Collection reader = open(options());
  const Query query{.filter = "n >= 0", .sort = "-at", .page = 2, .facets = {{"n"}}};
  expect_same(reader, query);
  EXPECT_TRUE(tiered_->remove(40) && plain_->remove(40));
  expect_same(reader, query);
  put({record(41, kOld, R"(,"new":true)"), record(70, kRecent)});
  expect_same(reader, query);
  EXPECT_EQ(tiered_->archive(), 1U);
  expect_same(reader, query);
}

TEST_P(ArchiveQuery, AStaleAnswerCountsRecordsThatHaveMovedSinceOnce) {
  create_and_archive(20, 5);
  put_range(25, 10, kOld);
  Options uncached = options();
  uncached.backfill_ttl = {};
  const Collection reader = open(uncached);
  const Query query{.filter = "n >= 0", .limit = 100, .max_staleness = 1000};
  const Page before = reader.query(query);
  EXPECT_EQ(tiered_->archive(), 10U);
  tiered_->put(record(3, kOld));
  EXPECT_EQ(reader.query(query).items, before.items);
}

TEST_P(ArchiveQuery, ARestrictedHandleNeitherSeesNorTouchesOthersArchivedRecords) {
  create_and_archive(30, 5);
  const Collection mine = tiered_->restricted_to("id < 10");
  EXPECT_EQ(mine.describe().count, 10U);
  EXPECT_EQ(exported(mine, {}).size(), 10U);
  EXPECT_FALSE(mine.get(20));
  EXPECT_FALSE(mine.remove(20));
  EXPECT_TRUE(refuses([&] { mine.put(record(21, kOld)); }, ErrorCode::forbidden));
  EXPECT_TRUE(refuses([&] { mine.archive(); }, ErrorCode::forbidden));
  expect_all_there();
}

}  // namespace
}  // namespace riffle::test
