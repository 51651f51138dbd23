#include <algorithm>

#include "engine/engine_fixture.h"
#include "support/proxy.h"

namespace riffle::test {
namespace {

class LifecycleTest : public EngineFixture {
 protected:
  static constexpr std::string_view kView = R"(, "shards": 4, "views": [{"sort": "n"}])";

  LifecycleTest() {
    std::vector<std::string> records;
    for (int id = 1; id <= 40; ++id) {
      records.push_back(
          fmt::format(R"({{"id":{},"n":{},"s":"{}"}})", id, -id, id == 33 ? "x" : "5"));
    }
    create(R"("n": "int")", records, kView);
  }

  const std::vector<std::string> no_problems_;
};

TEST_P(LifecycleTest, CreateAcceptsTheSameSchemaAndNoOther) {
  EXPECT_EQ(writing_client_.create("items", schema(R"("n": "int")", kView)).describe().count, 40U);
  EXPECT_TRUE(refuses([&] { writing_client_.create("items", schema(R"("n": "float")")); },
                      ErrorCode::conflict));
  EXPECT_TRUE(refuses([&] { writing_client_.create("a{b}", schema(R"("n": "int")")); },
                      ErrorCode::invalid_request));
  writing_client_.create("街道", schema(R"("n": "int")"));
  EXPECT_EQ(reading_client_.list(), (std::vector<std::string>{"items", "街道"}));
}

TEST_P(LifecycleTest, ADropLeavesNoKeyAndARecreatedNameStartsEmpty) {
  EXPECT_EQ(reader_.query({.filter = "n < -5"}).total, 35U);
  writing_client_.drop("items");
  EXPECT_EQ(keys(""), std::vector<std::string>());
  EXPECT_TRUE(refuses([&] { writer_.query({}); }, ErrorCode::unknown_collection, "\"items\""));
  writing_client_.create("items", schema(R"("n": "text")"));
  reader_.put(R"({"id":1,"n":"new"})");
  EXPECT_EQ(ids({}), Ids{1});
}

TEST_P(LifecycleTest, ADropDeletesTheKeysOfAnAlterThatTheCatalogLost) {
  const std::string entry = shared_redis().command({"HGET", prefix_ + ":catalog", "items"}).at(0);
  writer_.alter(schema(R"("s": "text")", R"(, "shards": 4, "views": [{}, {"sort": "s"}])"));
  shared_redis().command({"HSET", prefix_ + ":catalog", "items", entry});
  writing_client_.drop("items");
  EXPECT_EQ(keys(""), std::vector<std::string>());
}

TEST_P(LifecycleTest, AnotherClientFollowsAnAlter) {
  writer_.alter(schema(R"("s": "text")", R"(, "shards": 4)"));
  EXPECT_EQ(reader_.put_many(std::vector<std::string>{R"({"id":41,"n":"no int","s":"X"})"}).written,
            1U);
  EXPECT_EQ(ids({.filter = "s = 'x'"}), (Ids{33, 41}));
  EXPECT_EQ(keys(":rows:*").size(), 4U);
  EXPECT_EQ(keys(":view:*").size(), 0U);
}

TEST_P(LifecycleTest, ARecordThatDoesNotFitFailsAnAlterByItsId) {
  const std::string before = writer_.describe().schema;
  EXPECT_TRUE(refuses([&] { writer_.alter(schema(R"("s": "int")", R"(, "shards": 4)")); },
                      ErrorCode::invalid_schema, "the id 33 does not fit"));
  EXPECT_EQ(to_json(reader_.describe()), to_json(Description{"items", before, 40, {}}));
  EXPECT_EQ(keys(":rows:*").size(), 4U);
  EXPECT_EQ(writer_.verify(), no_problems_);
}

TEST_P(LifecycleTest, AnAlterCannotChangeTheIdTheShardsOrTheZone) {
  const auto is_refused = [&](const std::string& next, const char* words) {
    return refuses([&] { writer_.alter(next); }, ErrorCode::invalid_schema, words);
  };
  EXPECT_TRUE(is_refused(R"({"id": "n", "fields": {"n": "int"}, "shards": 4})", "\"id\""));
  EXPECT_TRUE(is_refused(schema(R"("n": "int")"), "\"shards\""));
  EXPECT_TRUE(is_refused(schema(R"("n": "int")", R"(, "shards": 4, "timezone": "Asia/Tokyo")"),
                         "\"timezone\""));
}

TEST_P(LifecycleTest, AnAlterThatIsCutOffResumesAndTheOldSchemaAnswersMeanwhile) {
  const std::string next =
      schema(R"("n": "int", "s": "keyword")", R"(, "shards": 4, "views": [{"by": ["s"]}])");
  {
    Proxy proxy(shared_redis().port());
    proxy.spoil(Proxy::Fault::drop_reply, "HSCAN", 1000, 2);
    const Client doomed(RedisServer::url_at(proxy.port()),
                        {.prefix = prefix_, .timeout = std::chrono::seconds(1)});
    EXPECT_TRUE(refuses([&] { doomed.collection("items").alter(next); }, ErrorCode::unavailable));
  }
  EXPECT_TRUE(reader_.describe().next_schema);
  for (int id = 1; id <= 10; ++id) {
    writer_.patch(id, R"({"s":"y"})");
  }
  writer_.remove_many(std::vector<Id>{3, 4, 5, 6, 7, 8, 9, 40});
  EXPECT_EQ(ids({.sort = "n", .limit = 2}), (Ids{39, 38}));
  EXPECT_TRUE(
      refuses([&] { writer_.put(R"({"id":50,"s":5})"); }, ErrorCode::invalid_record, "an alter"));

  writer_.alter(next);
  EXPECT_EQ(ids({.filter = "s != '5'"}), (Ids{1, 2, 10, 33}));
  EXPECT_EQ(writer_.verify(), no_problems_);
}

TEST_P(LifecycleTest, AMissingKeyIsAnErrorUntilARepair) {
  const std::vector<std::string> records = writer_.query({.limit = 40}).items;
  for (const char* role : {":rows:*", ":view:*", ":log", ":head", ":state"}) {
    SCOPED_TRACE(role);
    const std::string key = keys(role).front();
    shared_redis().command({"DEL", key});
    EXPECT_EQ(writer_.verify().at(0), "the key " + key + " is missing");
    EXPECT_TRUE(refuses([&] { writer_.put_many(records); }, ErrorCode::data_loss));
    writer_.repair();
    EXPECT_EQ(writer_.verify(), no_problems_);
    EXPECT_EQ(reader_.query({.sort = "n"}).total, 40U);
  }
}

TEST_P(LifecycleTest, VerifyFindsRowsViewsAndCountsThatDisagree) {
  shared_redis().command({"ZREMRANGEBYRANK", keys(":view:*").front(), "-1", "-1"});
  EXPECT_NE(writer_.verify().at(0).find("disagrees with the records on 1 of them"),
            std::string::npos);
  writer_.repair();

  const std::string records = keys(":records").front();
  std::vector<std::string> fields = shared_redis().command({"HKEYS", records});
  std::sort(fields.begin(), fields.end());
  shared_redis().command({"HDEL", records, fields.front()});
  EXPECT_EQ(writer_.verify().size(), 3U);
  writer_.repair();
  EXPECT_EQ(writer_.verify(), no_problems_);
  EXPECT_EQ(reader_.query({.limit = 100}).items.size(), 39U);
}

TEST_P(LifecycleTest, ANewerFormatIsRefused) {
  shared_redis().command({"HSET", prefix_ + ":catalog", "later", R"({"format":2,"anything":[]})"});
  EXPECT_TRUE(refuses([&] { reading_client_.collection("later").query({}); },
                      ErrorCode::unsupported_format, "upgrade"));
  EXPECT_TRUE(refuses([&] { reading_client_.drop("later"); }, ErrorCode::unsupported_format));
  EXPECT_TRUE(reading_client_.ready());
}

ON_BOTH_ENGINES(LifecycleTest);

}  // namespace
}  // namespace riffle::test
