#include "engine/engine_fixture.h"

namespace riffle::test {
namespace {

class ReadTest : public EngineFixture {
 protected:
  ReadTest() {
    create(R"("tenant": "int", "wood": "text")",
           {R"({"id":1,"tenant":8,"wood":"OAK"})", R"({"id":2,"tenant":7,"wood":"Oak"})",
            R"({"id":3,"tenant":7,"wood":"ash"})", R"({"id":4,"tenant":8,"wood":"elm"})"});
  }

  static Ids drain(Export records) {
    Ids all;
    for (auto batch = records.next(); !batch.empty(); batch = records.next()) {
      for (const int64_t id : ids_in(batch)) {
        all.push_back(id);
      }
    }
    return all;
  }

  const Collection tenant_ = reader_.restricted_to("tenant = 7");
};

TEST_P(ReadTest, ACursorWorksOnTheOtherEngineAndAfterAnAlter) {
  const Page first = writer_.query({.filter = "tenant > 0", .sort = "wood", .limit = 1});
  writer_.alter(schema(R"("added": "int", "wood": "text", "tenant": "int")"));
  EXPECT_EQ(ids({.filter = "tenant>0", .sort = "wood", .after = first.end_cursor}), (Ids{4, 1, 2}));
}

TEST_P(ReadTest, ACursorOfAnotherListIsRefused) {
  const std::string cursor = reader_.query({.sort = "wood"}).end_cursor.value();
  const Collection other = writing_client_.create("other", writer_.describe().schema);
  constexpr ErrorCode kCode = ErrorCode::invalid_cursor;
  EXPECT_TRUE(refuses([&] { other.query({.sort = "wood", .after = cursor}); }, kCode));
  EXPECT_TRUE(refuses([&] { reader_.query({.sort = "-wood", .after = cursor}); }, kCode));
  EXPECT_TRUE(refuses([&] { reader_.query({.filter = "id > 0", .sort = "wood", .after = cursor}); },
                      kCode));
  EXPECT_TRUE(
      refuses([&] { reader_.query({.sort = "wood", .after = cursor.substr(0, 15)}); }, kCode));
}

TEST_P(ReadTest, ExplainNamesTheEngineAndCountsRoundTrips) {
  const Explanation explanation = reader_.query({.explain = true}).explain.value();
  EXPECT_EQ(explanation.engine, GetParam() == Engine::local ? "local" : "redis");
  EXPECT_GE(explanation.round_trips, 1U);
  EXPECT_FALSE(explanation.plan.empty());
  EXPECT_FALSE(reader_.query({}).explain);
}

TEST_P(ReadTest, AnExportPassesOverRecordsThatNoLongerBelong) {
  Export records = reader_.export_records({.filter = "tenant > 0", .sort = "wood"});
  writer_.put(R"({"id":1,"wood":"oak"})");
  writer_.put(R"({"id":3,"tenant":7,"wood":"yew"})");
  EXPECT_EQ(drain(std::move(records)), (Ids{4, 2}));
}

TEST_P(ReadTest, AnExportOfADroppedCollectionFailsRatherThanEnds) {
  Export records = reader_.export_records({});
  writing_client_.drop("items");
  create(R"("n": "int")");
  EXPECT_TRUE(refuses([&] { records.next(); }, ErrorCode::unknown_collection));
}

TEST_P(ReadTest, ARestrictionBindsEveryRead) {
  EXPECT_EQ(ids_in(tenant_.query({.filter = "tenant = 8 OR id > 0"}).items), (Ids{2, 3}));
  EXPECT_EQ(drain(tenant_.export_records({})), (Ids{2, 3}));
  EXPECT_EQ(tenant_.describe().count, 2U);
  EXPECT_FALSE(tenant_.get(1));
  EXPECT_TRUE(refuses([&] { tenant_.query({.around = 1}); }, ErrorCode::unknown_record));

  const Page page = tenant_.query({.facets = {{"tenant", 10, true}, {"wood"}}});
  EXPECT_EQ(
      nlohmann::json::parse(to_json(page))["facets"].dump(),
      R"({"tenant":[{"count":2,"value":7}],"wood":[{"count":1,"value":"ash"},{"count":1,"value":"Oak"}]})");
}

TEST_P(ReadTest, ARestrictionBindsEveryWrite) {
  constexpr ErrorCode kForbidden = ErrorCode::forbidden;
  EXPECT_TRUE(refuses([&] { tenant_.put(R"({"id":1,"tenant":7})"); }, kForbidden));
  EXPECT_TRUE(refuses([&] { tenant_.put(R"({"id":9,"tenant":8})"); }, kForbidden));
  EXPECT_TRUE(refuses([&] { tenant_.increment(2, R"({"tenant":1})"); }, kForbidden));
  EXPECT_TRUE(refuses([&] { tenant_.patch(1, "{}"); }, ErrorCode::unknown_record));
  EXPECT_TRUE(refuses([&] { tenant_.repair(); }, kForbidden));
  EXPECT_FALSE(tenant_.remove(1));
  EXPECT_EQ(tenant_.remove_matching("wood = 'oak'"), 1U);
  EXPECT_EQ(ids({.filter = "tenant = 8"}), (Ids{1, 4}));
}

TEST_P(ReadTest, ARestrictionThatDoesNotFitAdmitsNothing) {
  EXPECT_TRUE(refuses([&] { reader_.restricted_to("owner = 1").query({}); }, ErrorCode::forbidden));
}

ON_BOTH_ENGINES(ReadTest);

}  // namespace
}  // namespace riffle::test
