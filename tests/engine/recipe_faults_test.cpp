// Each test is a fault of the hand-written HSCAN and sorted-set recipe that Riffle must not have.

#include <numeric>

#include "engine/engine_fixture.h"

namespace riffle::test {
namespace {

class RecipeFault : public EngineFixture {
 protected:
  static std::vector<std::string> tied_records(int count) {
    std::vector<std::string> records;
    for (int id = 1; id <= count; ++id) {
      records.push_back(fmt::format(R"({{"id":{},"n":{}}})", id, id % 2));
    }
    return records;
  }

  Ids walk(Query query) const {
    Ids all;
    while (true) {
      const Page page = reader_.query(query);
      for (const int64_t id : ids_in(page.items)) {
        all.push_back(id);
      }
      if (!page.has_next) {
        return all;
      }
      query.after = page.end_cursor;
    }
  }
};

TEST_P(RecipeFault, ACursorSkipsNoRecordThatTies) {
  create(R"("n": "int")", tied_records(7));
  EXPECT_EQ(walk({.sort = "-n", .limit = 2}), (Ids{7, 5, 3, 1, 6, 4, 2}));
}

TEST_P(RecipeFault, PagingLosesNoRowAndKeepsTheOrder) {
  create(R"("n": "int")", tied_records(5000));
  Ids expected(5000);
  std::iota(expected.begin(), expected.end(), 1);
  EXPECT_EQ(walk({.limit = 333}), expected);
}

TEST_P(RecipeFault, ACursorDoesNotDriftUnderInsertsOrTheLossOfItsRecord) {
  create(R"("n": "int")", tied_records(6));
  const Page first = reader_.query({.sort = "-id", .limit = 2});
  writer_.put(R"({"id":7})");
  writer_.remove(5);
  EXPECT_EQ(ids({.sort = "-id", .limit = 3, .after = first.end_cursor}), (Ids{4, 3, 2}));
  EXPECT_EQ(ids({.sort = "-id", .before = first.end_cursor}), (Ids{7, 6}));
}

TEST_P(RecipeFault, IntegersPastTwoToThe53KeepTheirOrder) {
  create(R"("n": "int")", {R"({"id":1,"n":9007199254740993})", R"({"id":2,"n":9007199254740992})"},
         R"(, "views": [{"sort": "n"}])");
  EXPECT_EQ(ids({.sort = "n"}), (Ids{2, 1}));
  EXPECT_EQ(ids({.filter = "n = 9007199254740992"}), Ids{2});
}

TEST_P(RecipeFault, ACategoryAndATimeOrderWithNoDigitLost) {
  create(R"("category": "int", "at": "timestamp")",
         {R"({"id":1,"category":10,"at":"2026-01-01"})",
          R"({"id":2,"category":9,"at":"2026-01-01T00:00:00.000002Z"})",
          R"({"id":3,"category":9,"at":"2026-01-01T00:00:00.000001Z"})"});
  EXPECT_EQ(ids({.sort = "category,at"}), (Ids{3, 2, 1}));
}

TEST_P(RecipeFault, EventsOfOneInstantKeepTheirInsertionOrder) {
  create(R"("n": "int")", {R"({"id":5,"n":1})", R"({"id":2,"n":1})"});
  writer_.put(R"({"id":9,"n":1})");
  writer_.put(R"({"id":1,"n":1})");
  writer_.put(R"({"id":5,"n":1,"edited":true})");
  EXPECT_EQ(ids({.sort = "-n,_created"}), (Ids{5, 2, 9, 1}));
}

TEST_P(RecipeFault, TiesOrderNineBeforeTen) {
  create(R"("n": "int")", {R"({"id":10,"n":1})", R"({"id":9,"n":1})"});
  EXPECT_EQ(ids({.sort = "n"}), (Ids{9, 10}));
}

TEST_P(RecipeFault, WildcardsTakeWholeChineseAndAccentedLetters) {
  create(R"("name": "text")", {R"({"id":1,"name":"阿强"})", R"({"id":2,"name":"阿弹"})",
                               R"({"id":3,"name":"阿é"})", R"({"id":4,"name":"阿abc"})"});
  EXPECT_EQ(ids({.filter = "name GLOB '阿?'"}), (Ids{1, 2, 3}));
  EXPECT_EQ(ids({.filter = "name GLOB '阿[强é]'"}), (Ids{1, 3}));
}

TEST_P(RecipeFault, AStarStaysInItsField) {
  create(R"("a": "keyword", "b": "keyword")",
         {R"({"id":1,"a":"x","b":"y"})", R"({"id":2,"a":"x-y"})"});
  EXPECT_EQ(ids({.filter = "a GLOB 'x*y'"}), Ids{2});
}

TEST_P(RecipeFault, AColonInAValueShiftsNoField) {
  create(R"("a": "keyword", "b": "keyword")",
         {R"({"id":1,"a":"x:y","b":"z"})", R"({"id":2,"a":"x","b":"y"})"});
  EXPECT_EQ(ids({.filter = "b = 'y'"}), Ids{2});
  EXPECT_EQ(ids({.filter = "a = 'x:y'"}), Ids{1});
}

TEST_P(RecipeFault, AUsersPunctuationIsNoWildcard) {
  create(R"("a": "text")",
         {R"({"id":1,"a":"a*b"})", R"({"id":2,"a":"a?b"})", R"({"id":3,"a":"a[b]"})",
          R"({"id":4,"a":"a\\b"})", R"({"id":5,"a":"ab"})", R"({"id":6,"a":"a%b"})"});
  const auto containing = [&](const char* text) {
    return ids({.filter = "a CONTAINS $q", .params = {{"q", text}}});
  };
  EXPECT_EQ(containing("*"), Ids{1});
  EXPECT_EQ(containing("a?"), Ids{2});
  EXPECT_EQ(containing("[b]"), Ids{3});
  EXPECT_EQ(containing("\\b"), Ids{4});
  EXPECT_EQ(containing("%b"), Ids{6});
}

TEST_P(RecipeFault, AnUpdatedRecordShowsOnce) {
  create(R"("name": "text")", {R"({"id":1,"name":"阿强"})"});
  EXPECT_EQ(ids({.filter = "name CONTAINS '阿'"}), Ids{1});
  writer_.put(R"({"id":1,"name":"阿珍"})");
  EXPECT_EQ(ids({.filter = "name CONTAINS '阿'"}), Ids{1});
  EXPECT_EQ(ids({.filter = "name CONTAINS '强'"}), Ids{});
}

TEST_P(RecipeFault, ADeleteLeavesFullPagesAndTheRightTotal) {
  create(R"("n": "int")", tied_records(8));
  const Query odd{.filter = "n = 1", .limit = 3};
  EXPECT_EQ(reader_.query(odd).total, 4U);
  writer_.remove(3);
  EXPECT_EQ(ids(odd), (Ids{1, 5, 7}));
  EXPECT_EQ(reader_.query(odd).total, 3U);
}

TEST_P(RecipeFault, ARecordThatChangesCategoryLeavesTheOldList) {
  create(R"("n": "int")", tied_records(4), R"(, "views": [{"by": ["n"]}])");
  EXPECT_EQ(ids({.filter = "n = 1"}), (Ids{1, 3}));
  writer_.put(R"({"id":1,"n":0})");
  EXPECT_EQ(ids({.filter = "n = 1"}), Ids{3});
  EXPECT_EQ(ids({.filter = "n = 0"}), (Ids{1, 2, 4}));
}

ON_BOTH_ENGINES(RecipeFault);

}  // namespace
}  // namespace riffle::test
