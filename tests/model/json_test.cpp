#include "model/json.h"

#include <gtest/gtest.h>

#include "support/refusal.h"

namespace riffle::test {
namespace {

TEST(Json, KeepsTheSourceOfEveryValue) {
  JsonParser parser;
  const Json& root = parser.parse(
      R"( {"big": 123456789012345678901234 , "a\u0062": ["x]\n", { } , [ ] ], "e": 1E999} )",
      ErrorCode::invalid_record);
  EXPECT_EQ(root.find("big")->source, "123456789012345678901234");
  EXPECT_EQ(root.find("e")->source, "1E999");
  const Json& list = *root.find("ab");
  EXPECT_EQ(list.source, R"(["x]\n", { } , [ ] ])");
  EXPECT_EQ(list.children[0].text, "x]\n");
  EXPECT_EQ(list.children[1].source, "{ }");
}

TEST(Json, RefusesWhateverIsNotOneValidValue) {
  for (const char* text : {"",
                           " ",
                           "1,2",
                           "1] [2",
                           "{} {}",
                           "{}]",
                           "[1,]",
                           "[,1]",
                           "{\"a\":}",
                           "{\"a\":1,}",
                           "{\"a\" 1}",
                           "{a:1}",
                           "[01]",
                           "[1.]",
                           "[-]",
                           "[nul]",
                           "[truex]",
                           "[NaN]",
                           "\"\\ud800\"",
                           "\"\\x\"",
                           "\"a\nb\"",
                           "\"\xC3\"",
                           "[1}",
                           "{\"a\":[1}}",
                           "[[1]",
                           "[1 2]",
                           "{\"a\":1 \"b\":2}"}) {
    EXPECT_TRUE(refuses([&] { JsonParser().parse(text, ErrorCode::invalid_record); },
                        ErrorCode::invalid_record, "not valid JSON"))
        << text;
  }
}

TEST(Json, TakesSixtyFourLevelsAndNoMore) {
  const auto parse_nested = [](size_t depth) {
    JsonParser().parse(std::string(depth, '[') + std::string(depth, ']'),
                       ErrorCode::invalid_record);
  };
  EXPECT_NO_THROW(parse_nested(64));
  EXPECT_TRUE(refuses([&] { parse_nested(65); }, ErrorCode::limit_exceeded, "64 levels"));
  EXPECT_TRUE(refuses([&] { parse_nested(400'000); }, ErrorCode::limit_exceeded, "64 levels"));
}

TEST(Json, QuotesSoThatTheTextReadsBack) {
  const std::string text = std::string("\"\\\n\t\x01阿") + '\0';
  EXPECT_EQ(to_json_string(text), R"("\"\\\n\t\u0001阿\u0000")");
}

}  // namespace
}  // namespace riffle::test
