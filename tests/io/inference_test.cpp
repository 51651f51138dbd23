#include <gtest/gtest.h>

#include "io/json_splitter.h"
#include "io/reading.h"
#include "support/text_matchers.h"

namespace riffle::io {
namespace {

using test::mentions;

std::string type_of_column(const std::string& cells) {
  const Schema schema = Schema::parse(Reading("a\n" + cells).schema);
  return std::string(to_string(schema.field(*schema.find("a")).type));
}

TEST(Inference, NeverChangesACell) {
  EXPECT_EQ(type_of_column("1\n-9223372036854775808\n"), "int");
  EXPECT_EQ(type_of_column("1\n2.5\n1e3\n"), "float");
  EXPECT_EQ(type_of_column("2026-03-01\n2026/3/1 8:00\n"), "timestamp");
  for (const char* cells :
       {"1\n08123\n", "+8613800000000\n", "12345678901234567890\n", "9007199254740993\n0.5\n",
        "0.12345678901234567890\n", "1e999\n", "true\n1\n", "NO\nYES\n", "2026-03-01\n7\n",
        "192.168.100.200\n", "\"1,2\"\n", "138 000 000\n", "NaN\n"}) {
    EXPECT_EQ(type_of_column(cells), "text") << cells;
  }
}

TEST(Inference, SeesAColumnChangeTypeLateInTheFile) {
  std::string file = "id,zip\n";
  for (int id = 1; id <= 30'000; ++id) {
    file += std::to_string(id) + ",12345\n";
  }
  const Reading reading(file + "7,08123\n");
  EXPECT_EQ(reading.schema, R"({"fields":{"id":"int","zip":"text"}})");
  EXPECT_TRUE(mentions(reading.notices, {"\"zip\" is mostly numbers", "08123"}));
  ASSERT_EQ(reading.records.size(), 30'001U);
  EXPECT_EQ(reading.records.front(), R"({"id":1,"zip":"12345"})");
}

TEST(Inference, NamesTheRowThatKeepsTheIdFromBeingANumber) {
  const Reading reading("id,n\n1,5\n2,6\n3,7\nTotal,18\n");
  EXPECT_EQ(reading.schema, R"({"id":"id","fields":{"id":"keyword","n":"int"}})");
  EXPECT_TRUE(mentions(reading.notices, {"\"id\" is mostly numbers", "Total"}));
}

TEST(Inference, SaysWhyJsonDatesWithTheYearLastStayText) {
  const Reading reading(R"({"id":1,"at":"3/14/2026"})");
  EXPECT_EQ(reading.schema, R"({"id":"id","fields":{"id":"int","at":"text"}})");
  EXPECT_TRUE(mentions(reading.notices, {"\"at\" stays text", "year first"}));
}

TEST(Inference, MakesListsAndDottedFields) {
  EXPECT_EQ(Reading(R"({"id":"a","tags":["x"],"n":"42","to":{"zip":7},"of":[{"k":1.5}],"no":null}
                       {"id":"b","tags":[],"at":"2026-03-01","ok":true})")
                .schema,
            R"({"id":"id","fields":{"id":"keyword","tags":"text[]","n":"text","to.zip":"int",)"
            R"("of.k":"float[]","at":"timestamp","ok":"bool"}})");
}

TEST(Inference, LeavesOutAndNamesWhatNoTypeHolds) {
  const Reading reading(R"({"mixed":1,"shape":1,"big":12345678901234567890,"_created":1,"n":1})"
                        "\n"
                        R"({"mixed":"x","shape":[1],"deep":[[1]],"n":"2","long":")" +
                        std::string(70'000, 'x') + "\"}");
  EXPECT_EQ(reading.schema, R"({"fields":{"n":"int"}})");
  EXPECT_TRUE(mentions(reading.notices, {"mixed", "shape", "big", "_created", "deep", "long"}));
}

TEST(Inference, StopsAtTheLimitOfFields) {
  std::string file;
  for (int i = 0; i < 2000; ++i) {
    file += "{\"k" + std::to_string(i) + "\":1}\n";
  }
  const Reading reading(file);
  EXPECT_EQ(Schema::parse(reading.schema).fields().size(), 256U + 2);
  EXPECT_TRUE(mentions(reading.notices, {"k256"}));
}

TEST(Inference, TakesIdOnlyIfPresentAndDistinct) {
  const auto id_of = [](std::string_view file, std::optional<std::string> id = {}) {
    const Schema schema = Schema::parse(Reading(file, {.id = std::move(id)}).schema);
    return schema.adds_id() ? "added" : schema.field(kIdColumn).name;
  };
  EXPECT_EQ(id_of("id,a\n2,x\n1,x\n"), "id");
  EXPECT_EQ(id_of("id,a\n1,x\n 1,y\n"), "added");
  EXPECT_EQ(id_of("id,a\n1,x\n,y\n"), "added");
  EXPECT_EQ(id_of("{\"id\":1}\n{\"id\":\"1\"}\n"), "added");
  EXPECT_EQ(id_of("id,a\n1,x\n2,y\n", "a"), "a");
  EXPECT_EQ(id_of(R"({"_id":5})"), "added");
  EXPECT_EQ(id_of(R"({"_id":"5f1"})"), "_id");
  EXPECT_TRUE(mentions(Reading("_id\n5\n5\n").failure, {"repeat", "--id"}));
  EXPECT_TRUE(mentions(Reading("code\n1\n", {.id = "cod"}).failure, {"did you mean"}));
  EXPECT_TRUE(mentions(Reading("code\n1\n1\n", {.id = "code"}).notices, {"repeats"}));
}

TEST(Inference, NeedsARecord) {
  EXPECT_TRUE(mentions(Reading("").failure, {"no records"}));
  EXPECT_TRUE(mentions(Reading("\n{broken\n").failure, {"line 2"}));
}

TEST(JsonFile, SplitsTheSameWhereverABlockEnds) {
  const std::string array = "[\n {\"a\": \"]}\\\"\\\\\"},\n 7,\n {\"b\":\n[{}]}\n]\n";
  for (size_t cut = 0; cut <= array.size(); ++cut) {
    Reading sink("");
    JsonSplitter splitter(JsonSplitter::Framing::brackets, sink);
    splitter.feed(array.substr(0, cut));
    splitter.feed(array.substr(cut));
    splitter.finish();
    EXPECT_EQ(sink.records, (Lines{"{\"a\": \"]}\\\"\\\\\"}", "7", "{\"b\":\n[{}]}"})) << cut;
    EXPECT_EQ(sink.refusals, "");
  }
}

TEST(JsonFile, ReadsIndentedObjectsOneAfterAnother) {
  EXPECT_EQ(Reading("{\n\"a\":1\n}\n{\n\"a\":2\n}").records,
            (Lines{"{\n\"a\":1\n}", "{\n\"a\":2\n}"}));
}

TEST(JsonFile, RefusesAFileThatWasCutShort) {
  EXPECT_TRUE(mentions(Reading("[{\"a\":1},\n{\"a\":").refusals, {"line 2", "still open"}));
  EXPECT_TRUE(mentions(Reading("[{\"a\":1},\n").refusals, {"cut short"}));
}

TEST(JsonFile, RefusesAHugeRecordWithoutHoldingIt) {
  const Reading reading("{\"a\":1}\n{\"a\":\"" + std::string(9 << 20, 'x') + "\"}\n{\"a\":2}");
  EXPECT_EQ(reading.records, (Lines{R"({"a":1})", R"({"a":2})"}));
  EXPECT_TRUE(mentions(reading.refusals, {"line 2", "1 MiB"}));
}

}  // namespace
}  // namespace riffle::io
