#include <gtest/gtest.h>

#include "model/record_edit.h"
#include "model/row.h"
#include "model/row_packer.h"
#include "support/refusal.h"

namespace riffle::test {
namespace {

class RecordTest : public testing::Test {
 protected:
  std::vector<std::string> values(std::string_view json, std::string_view field) {
    RowPacker packer(schema_);
    const Column column = schema_.find(field).value();
    std::vector<std::string> shown;
    for (const std::string_view value : Row(packer.pack(json, 0))[column]) {
      shown.push_back(value_to_json(schema_.field(column).type, value));
    }
    return shown;
  }

  std::string patched(std::string_view record, std::string_view patch) {
    return merge_patched(first_.parse(record, ErrorCode::internal),
                         second_.parse(patch, ErrorCode::internal));
  }

  std::string added(std::string_view record, std::string_view amounts) {
    return incremented(record, first_.parse(amounts, ErrorCode::internal), schema_);
  }

  const Schema schema_ =
      Schema::parse(R"({"id": "id", "fields": {"id": "int", "n": "int", "f": "float",
      "address.zip": "keyword", "reviews.stars": "int[]", "tags": "text[]"}})");
  JsonParser first_;
  JsonParser second_;
};

using Shown = std::vector<std::string>;

TEST_F(RecordTest, FindsDottedFieldsNestedFlatOrInLists) {
  EXPECT_EQ(values(R"({"id":1,"address":{"zip":"08123"}})", "address.zip"), Shown{"\"08123\""});
  EXPECT_EQ(values(R"({"id":1,"address.zip":"08123"})", "address.zip"), Shown{"\"08123\""});
  EXPECT_EQ(values(R"({"id":1,"reviews":[{"stars":5},{},{"stars":[2,5]}]})", "reviews.stars"),
            (Shown{"2", "5"}));
}

TEST_F(RecordTest, TakesTheLastOfARepeatedMember) {
  EXPECT_EQ(values(R"({"id":1,"n":"x","n":2})", "n"), Shown{"2"});
  EXPECT_EQ(values(R"({"id":1,"address":{"zip":"1"},"address":{}})", "address.zip"), Shown{});
}

TEST_F(RecordTest, IsRefusedByFieldAndValue) {
  const std::pair<const char*, const char*> cases[] = {
      {R"([1])", "must be a JSON object"},
      {R"({"n":1})", "has no id"},
      {R"({"id":1,"n":"many"})", R"("n" must be a 64-bit integer, not "many")"},
      {R"({"id":1,"n":[1]})", "not [1]"},
      {R"({"id":1,"address":{"zip":8123}})", R"("address.zip" must be a string, not 8123)"},
      {R"({"id":1,"address":[{"zip":"1"}]})", "is not a list"},
      {R"({"id":1,"tags":"a"})", "must be a list"},
      {R"({"id":1,"tags":[["a"]]})", "must be a string"},
  };
  for (const auto& example : cases) {
    EXPECT_TRUE(
        refuses([&] { values(example.first, "n"); }, ErrorCode::invalid_record, example.second))
        << example.first;
  }
}

TEST_F(RecordTest, HoldsIndexedStringsOfUpTo64KiB) {
  const auto with_tag = [&](size_t size) {
    return values(R"({"id":1,"tags":[")" + std::string(size, 'x') + "\"]}", "tags");
  };
  EXPECT_EQ(with_tag(65'536).front().size(), 65'538U);
  EXPECT_TRUE(refuses([&] { with_tag(65'537); }, ErrorCode::limit_exceeded, "64 KiB"));
}

TEST_F(RecordTest, MergePatchKeepsTheBytesOfWhatItLeaves) {
  EXPECT_EQ(patched(R"({"a":19.990,"b":{"c":1,"d":2},"e":[1],"g":1})",
                    R"({"b":{"c":null,"x":{"y":null}},"e":{"z":1},"g":null,"h":[null]})"),
            R"({"a":19.990,"b":{"d":2,"x":{}},"e":{"z":1},"h":[null]})");
}

TEST_F(RecordTest, IncrementIsExactAndCountsAbsentAsZero) {
  EXPECT_EQ(added(R"({"n":9007199254740992,"f":"1.5"})", R"({"n":1,"f":1})"),
            R"({"n":9007199254740993,"f":2.5})");
  EXPECT_EQ(added(R"({"n":null,"s":{"a":1}})", R"({"n":-2,"s.a":1,"s.b":3})"),
            R"({"n":-2,"s":{"b":3,"a":2}})");
  EXPECT_EQ(added(R"({"n":1})", R"({"s.t.u":3})"), R"({"s":{"t":{"u":3}},"n":1})");
}

TEST_F(RecordTest, IncrementRefusesOverflowAndOtherTypes) {
  const auto fails = [&](const char* record, const char* amounts, const char* words) {
    return refuses([&] { added(record, amounts); }, ErrorCode::invalid_record, words);
  };
  EXPECT_TRUE(fails(R"({"n":9223372036854775807})", R"({"n":1})", "overflow"));
  EXPECT_TRUE(fails(R"({"other":99999999999999999999})", R"({"other":1})", "overflow"));
  EXPECT_TRUE(fails(R"({"f":1e308})", R"({"f":1e308})", "overflow"));
  EXPECT_TRUE(fails(R"({"n":1})", R"({"n":0.5})", "it is an int"));
  EXPECT_TRUE(fails(R"({"x":"abc"})", R"({"x":1})", "no number"));
  EXPECT_TRUE(fails(R"({"x":1})", R"({"x":true})", "no number"));
}

TEST_F(RecordTest, ProjectionKeepsNesting) {
  Shown records = {R"({"id":1,"a":{"b":1,"c":2},"r":[{"s":1,"t":2}],"z":3})"};
  project_all(records, Shown{"z", "a.c", "r.s", "missing"});
  EXPECT_EQ(records, Shown{R"({"a":{"c":2},"r":[{"s":1}],"z":3})"});
}

}  // namespace
}  // namespace riffle::test
