#include <gtest/gtest.h>

#include "model/row_packer.h"
#include "query/binder.h"
#include "query/cursor.h"
#include "support/refusal.h"

namespace riffle::test {
namespace {

class FilterTest : public testing::Test {
 protected:
  Plan plan(const Query& query) const { return bind_query(query, schema_, "people"); }

  bool holds(const std::string& filter, const std::string& members,
             const Params& params = {}) const {
    RowPacker packer(schema_);
    return matches(plan({.filter = filter, .params = params}).filter,
                   Row(packer.pack(R"({"id":1,)" + members + "}", 0)));
  }

  static std::string repeated(std::string_view text, size_t times) {
    std::string all;
    for (; times > 0; --times) {
      all += text;
    }
    return all;
  }

  const Schema schema_ = Schema::parse(R"({"id": "id", "max_offset": 100, "fields": {"id": "int",
      "name": "text", "code": "keyword", "age": "int", "born": "timestamp", "城市": "keyword",
      "Cost $": "float", "in": "int", "ranks": "int[]"}})");
};

TEST_F(FilterTest, ErrorsGiveThePositionInCharactersAndWhatWasMeant) {
  const std::tuple<const char*, size_t, const char*> cases[] = {
      {"城市 = '上海' AND nmae = 'x'", 15, "did you mean \"name\"?"},
      {"name LIKE '%a%'", 6, "did you mean \"CONTAINS\"?"},
      {"name CONTAIN 'a'", 6, "did you mean \"CONTAINS\"?"},
      {"Cost $ > 1", 1, "did you mean `Cost $`"},
      {"age == 1", 5, "did you mean =?"},
      {"age = 1 && age = 2", 9, "did you mean AND?"},
      {"name = “阿”", 8, "did you mean \"?"},
      {"age = NULL", 7, "IS NULL"},
      {"name = bob", 8, "strings go in quotes"},
      {"born > 2026-03-01", 8, "times go in quotes"},
      {"born > 'soon'", 8, "takes a time"},
      {"age = 1.5", 7, "takes a 64-bit integer, not 1.5"},
      {"code = 7", 8, "takes a string, not 7"},
      {"age CONTAINS '1'", 5, "needs a text or keyword field"},
      {"name = 'open", 8, "no closing quote"},
      {R"(name GLOB 'a\*')", 13, "unknown escape"},
      {R"(name = '\ud83d')", 9, "surrogate"},
      {"name GLOB '[ab'", 11, "has a [ with no ]"},
      {"name GLOB '[z-a]'", 11, "runs backwards"},
      {"(age = 1", 9, "expected ), found the end"},
      {"age = 1 age = 2", 9, "expected AND, OR"},
      {"age = 1 AND", 12, "expected a field"},
      {"age = $years", 7, "\"years\" is missing"},
      {"nmae = $q?", 1, "unknown field"},
  };
  for (const auto& [filter, position, words] : cases) {
    try {
      plan({.filter = filter});
      ADD_FAILURE() << filter;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::invalid_filter) << filter;
      EXPECT_EQ(error.position(), position) << filter;
      EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
    }
  }
}

TEST_F(FilterTest, NotBindsTighterThanAndAndAndThanOr) {
  EXPECT_TRUE(holds("age = 1 OR age = 2 AND age = 3", R"("age":1)"));
  EXPECT_FALSE(holds("NOT age = 2 AND age = 3", R"("age":1)"));
}

TEST_F(FilterTest, ReadsEscapesKeywordsAsNamesAndNegatedOperators) {
  EXPECT_TRUE(holds(R"(code = 'it\'s \ud83d\ude00\n')", R"("code":"it's 😀\n")"));
  EXPECT_TRUE(holds("in in (1)\u3000and `Cost $` >= -1e-2", R"("in":1,"Cost $":0)"));
  EXPECT_TRUE(holds("name NOT CONTAINS 'x' AND age NOT BETWEEN 1 AND 2", R"("name":"a")"));
}

TEST_F(FilterTest, AParamIsNeverReadAsFilterText) {
  EXPECT_FALSE(
      holds("name CONTAINS $q", R"("name":"ab")", {{"q", "' OR age IS NULL OR name = '"}}));
  EXPECT_FALSE(holds("name CONTAINS $q", R"("name":"ab")", {{"q", "a*"}}));
  EXPECT_TRUE(refuses(
      [&] {
        holds("name = $q", R"("age":1)", {{"q", "\xFF"}});
      },
      ErrorCode::invalid_filter, "UTF-8"));
}

TEST_F(FilterTest, AnOptionalParamLeavesOutOnlyWhatIsBlank) {
  EXPECT_FALSE(holds("name = $q? OR age = 2", R"("age":1)"));
  EXPECT_TRUE(holds("NOT name = $q?", R"("age":1)", {{"q", ""}}));
  EXPECT_FALSE(holds("age = $n?", R"("age":1)", {{"n", 0}}));
  EXPECT_TRUE(holds("age IN $n?", R"("age":1)", {{"n", std::vector<int>{}}}));
  EXPECT_FALSE(holds("age IN $n", R"("age":1)", {{"n", std::vector<int>{}}}));
}

TEST_F(FilterTest, OneElementMustMeetBothEndsOfBetween) {
  EXPECT_FALSE(holds("ranks BETWEEN 2 AND 3", R"("ranks":[1,4])"));
  EXPECT_TRUE(holds("ranks >= 2 AND ranks <= 3", R"("ranks":[1,4])"));
}

TEST_F(FilterTest, AGlobOnTextFoldsItsClassesToo) {
  EXPECT_TRUE(holds("name GLOB '[A-Z][N\u0303]'", R"("name":"aÑ")"));
  EXPECT_FALSE(holds("name GLOB 'a？'", R"("name":"ab")"));
  EXPECT_TRUE(holds("code GLOB '[a-][\\\\]]'", R"("code":"-]")"));
}

TEST_F(FilterTest, AGlobOfManyStarsDoesNotBacktrack) {
  EXPECT_FALSE(holds("code GLOB '" + repeated("*a", 2000) + "*b*'",
                     R"("code":")" + repeated("a", 60'000) + '"'));
}

TEST_F(FilterTest, EquivalentSpellingsShareOneIdentity) {
  const auto identity = [&](const char* filter) { return plan({.filter = filter}).identity; };
  EXPECT_EQ(identity("age = 1 AND name = 'A'"), identity("(name = 'a') and not not age IN (1, 1)"));
  EXPECT_EQ(identity("age BETWEEN 1 AND 5"), identity("age <= 5 AND age >= 1"));
  EXPECT_EQ(identity("age = 2 OR age = 1"), identity("age IN (1, 2)"));
  EXPECT_EQ(identity("name GLOB 'a**'"), identity("name STARTS WITH 'a'"));
  EXPECT_NE(identity("name CONTAINS '?'"), identity("name GLOB '*?*'"));
  EXPECT_NE(identity("code IN ('a', 'b')"), identity("code = 'ab'"));
}

TEST_F(FilterTest, EachLimitIsNamedAndItsEdgeAllowed) {
  const auto is_the_edge = [&](const std::string& within, const std::string& beyond,
                               const char* words) {
    plan({.filter = within});
    return refuses([&] { plan({.filter = beyond}); }, ErrorCode::limit_exceeded, words);
  };
  const auto nested = [](size_t depth) {
    return repeated("(", depth) + "age=1" + repeated(")", depth);
  };
  const auto among = [](size_t count) { return "age IN (1" + repeated(",1", count - 1) + ")"; };
  const auto joined = [](size_t count) { return "age=1" + repeated(" OR age=1", count - 1); };
  EXPECT_TRUE(is_the_edge(nested(64), nested(65), "64 levels"));
  EXPECT_TRUE(is_the_edge("", repeated("NOT ", 50'000), "64 levels"));
  EXPECT_TRUE(is_the_edge(among(10'000), among(10'001), "10000 values"));
  EXPECT_TRUE(is_the_edge(joined(1024), joined(1025), "1024 conditions"));
  EXPECT_TRUE(is_the_edge(repeated(" ", 262'144), repeated(" ", 262'145), "256 KiB"));
}

TEST_F(FilterTest, PagingIsCheckedBeforeAnythingRuns) {
  EXPECT_TRUE(refuses([&] { plan({.limit = 1001}); }, ErrorCode::limit_exceeded, "1000"));
  EXPECT_TRUE(refuses([&] { plan({.page = 0}); }, ErrorCode::invalid_request, "from 1"));
  EXPECT_TRUE(
      refuses([&] { plan({.page = 1, .offset = 0}); }, ErrorCode::invalid_request, "at most one"));
  EXPECT_EQ(plan({.page = 6}).window.offset, 100U);
  EXPECT_TRUE(refuses([&] { plan({.offset = 101}); }, ErrorCode::limit_exceeded, "cursors"));
  EXPECT_TRUE(refuses([&] { plan({.page = uint64_t{1} << 62 | 1}); }, ErrorCode::limit_exceeded,
                      "max_offset"));
}

TEST_F(FilterTest, ASealedCursorMustStillHoldAnOrderKey) {
  const std::string cursor = Cursors("people", plan({}).identity).encode("no key");
  EXPECT_TRUE(refuses([&] { plan({.after = cursor}); }, ErrorCode::invalid_cursor));
}

TEST(QueryJson, NamesAWrongMember) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"fliter": ""})", "did you mean \"filter\""},
      {R"({"limit": -1})", "\"limit\" must be a whole number"},
      {R"({"sort": ["a"]})", "\"sort\" must be a string"},
      {R"({"params": {"q": [[1]]}})", "\"q\" must be a plain value"},
      {R"({"facets": [{}]})", "needs a \"field\""},
      {R"({"filter": )", "not valid JSON"},
  };
  for (const auto& example : cases) {
    EXPECT_TRUE(
        refuses([&] { parse_query(example.first); }, ErrorCode::invalid_request, example.second));
  }
}

}  // namespace
}  // namespace riffle::test
