#include "model/schema.h"

#include <gtest/gtest.h>

#include "support/refusal.h"

namespace riffle::test {
namespace {

TEST(Schema, NamesWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {R"([])", "must be a JSON object"},
      {R"({})", "needs \"fields\""},
      {R"({"feilds": {}})", "did you mean \"fields\""},
      {R"({"fields": {"a": "string"}})", "one of the types"},
      {R"({"fields": {"a": "int", "a": "int"}})", "declared twice"},
      {R"({"fields": {"_created": "timestamp"}})", "reserved"},
      {R"({"fields": {"_id": "int"}})", "reserved"},
      {R"({"id": "key", "fields": {"kay": "int"}})", "did you mean \"kay\""},
      {R"({"id": "a", "fields": {"a": "text"}})", "int or keyword"},
      {R"({"id": "_created", "fields": {"a": "int"}})", "int or keyword"},
      {R"({"fields": {}, "shards": 0})", "at least 1"},
      {R"({"fields": {}, "timezone": "/etc/localtime"})", "Asia/Shanghai"},
      {R"({"fields": {}, "timezone": "Mars/Olympus"})", "Asia/Shanghai"},
      {R"({"fields": {"a": "int[]"}, "views": [{"sort": "a"}]})", "it is a list"},
      {R"({"fields": {"a": "int"}, "views": [{"by": ["b"]}]})", "unknown field \"b\""},
  };
  for (const auto& example : cases) {
    EXPECT_TRUE(
        refuses([&] { Schema::parse(example.first); }, ErrorCode::invalid_schema, example.second))
        << example.first;
  }
}

TEST(Schema, TakesUpTo256Fields) {
  const auto parse_with = [](int count) {
    std::string fields = R"("f": "int")";
    for (int i = 1; i < count; ++i) {
      fields += ",\"f" + std::to_string(i) + R"(": "int")";
    }
    Schema::parse(R"({"fields": {)" + fields + "}}");
  };
  EXPECT_NO_THROW(parse_with(256));
  EXPECT_TRUE(refuses([&] { parse_with(257); }, ErrorCode::limit_exceeded, "limit of 256"));
}

TEST(Schema, ReadsBackItsOwnJson) {
  const Schema schema =
      Schema::parse(R"({"id": "k", "fields": {"a,b": "text", "k": "keyword", "t": "bool[]"},
      "views": [{"by": ["t"], "sort": "-`a,b`,k"}, {}], "shards": 3, "timezone": "Asia/Shanghai", "max_offset": 0})");
  EXPECT_EQ(schema.json(), R"({"id":"k","fields":{"k":"keyword","a,b":"text","t":"bool[]"},)"
                           R"("views":[{"by":["t"],"sort":"-`a,b`,k"},{"sort":"k"}],)"
                           R"("shards":3,"timezone":"Asia/Shanghai","max_offset":0})");
  EXPECT_EQ(Schema::parse(schema.json()).json(), schema.json());
}

TEST(Schema, IsTheSameWhateverTheOrderOfItsFields) {
  const Schema schema = Schema::parse(R"({"fields": {"a": "int", "b": "text"}})");
  EXPECT_TRUE(
      schema.same_as(Schema::parse(R"({"shards": 16, "fields": {"b": "text", "a": "int"}})")));
  EXPECT_FALSE(schema.same_as(Schema::parse(R"({"fields": {"a": "int", "b": "keyword"}})")));
}

TEST(Sort, EndsWithTheIdInTheDirectionOfTheLastKey) {
  const Schema schema =
      Schema::parse(R"({"id": "id", "fields": {"id": "int", "a": "int", "b c": "int"}})");
  const auto sort = [&](std::string_view text) {
    return schema.parse_sort(text, ErrorCode::invalid_request);
  };
  EXPECT_EQ(sort(""), (Sort{{0, false}}));
  EXPECT_EQ(sort(" a , -b c"), (Sort{{1, false}, {2, true}, {0, true}}));
  EXPECT_EQ(sort("-a,id,`b c`"), (Sort{{1, true}, {0, false}}));
  EXPECT_TRUE(refuses([&] { sort("a DESC"); }, ErrorCode::invalid_request, "a leading -"));
  EXPECT_TRUE(refuses([&] { sort("a,-a"); }, ErrorCode::invalid_request, "twice"));
}

}  // namespace
}  // namespace riffle::test
