#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "io/reading.h"
#include "model/timestamp.h"
#include "support/text_matchers.h"

namespace riffle::io {
namespace {

using test::mentions;

const std::string kGoods =
    R"({"id":"id","fields":{"id":"int","name":"text","price":"float","sold":"bool"}})";
const Lines kGoodsRecords = {R"({"id":1,"name":"茶","price":1234.5,"sold":true})",
                             R"({"id":2,"name":"Pot","price":2.25,"sold":false})"};

TEST(Table, ReadsUntidyFilesAsTheCleanOne) {
  const Lines files = {
      "id,name,price,sold\n1,茶,1234.5,true\n2,Pot,2.25,false\n",
      "\xEF\xBB\xBFid,name,price,sold\r\n1,茶,1234.5,true\r\n2,Pot,2.25,false",
      "id,name,price,sold\r1,茶,1234.5,true\r2,Pot,2.25,false\r",
      "id;name;price;sold\n1;茶;1234.5;TRUE\n2;Pot;2.25;False\n",
      "id\tname\tprice\tsold\n1\t茶\t1234.5\ttrue\n2\tPot\t2.25\tfalse\n",
      "sep=;\nid;name;price;sold\n1;茶;1234.5;true\n2;Pot;2.25;false\n",
      "Goods, March\n\nid,name,price,sold\n1,茶,1234.5,true\n2,Pot,2.25,false\n",
      "Goods,,,\nid,name,price,sold\n1,茶,1234.5,true\n2,Pot,2.25,false\n",
      "Goods\nid;name;price;sold\n1;茶;1234.5;true\n2;Pot;2.25;false\n",
      "\nid,name,price,sold\n\n1,茶,1234.5,true\n  \n,,,\n2,Pot,2.25,false\n,,,\n\n",
      " id ,name , price,sold \n1,茶, 1234.5 ,true\n2,Pot,2.25,false\n",
      "id, name, price, sold\n1, \"茶\", 1234.5, true\n2, Pot, 2.25, false\n",
      "id,name,price,sold,\n1,茶,1234.5,true,\n2,Pot,2.25,false,\n",
      R"("id","name","price","sold"
"1","茶","1234.5","true"
"2","Pot","2.25","false")",
      "id,name,price,sold\n1,茶,\"1,234.5\",true\n2,Pot,2.25,false\n",
      "id;name;price;sold\n1;茶;1234,5;true\n2;Pot;2,25;false\n",
      "id;name;price;sold\n1;茶;1.234,5;true\n2;Pot;2,25;false\n",
      "id;name;price;sold\n1;茶;1\u00A0234,5;true\n2;Pot;2,25;false\n",
  };
  for (const std::string& file : files) {
    const Reading inferred(file);
    EXPECT_EQ(inferred.schema, kGoods) << file << inferred.failure;
    EXPECT_EQ(inferred.records, kGoodsRecords) << file << inferred.refusals;
    EXPECT_EQ(Reading(file, {.schema = kGoods}).records, kGoodsRecords) << file;
  }
}

TEST(Table, ReadsMoreSpellingsWhereASchemaGivesTheTypes) {
  for (const char* file : {"ID,Name,PRICE,Sold\n1,茶,1234.5,yes\n2,Pot,2.25,NO\n",
                           "id,name,price,sold\n001,茶,+1234.5,是\n２,Pot,2.25,0\n",
                           "id,name,price,sold\n1,茶,\"1234,5\",Y\n2,Pot,\"2,25\",n\n"}) {
    EXPECT_EQ(Reading(file, {.schema = kGoods}).records, kGoodsRecords) << file;
  }
}

TEST(Table, KeepsTextAsItIs) {
  EXPECT_EQ(Reading("a,b\n x ,5\" disk\n\"\",\"two\r\nlines\"\n").records,
            (Lines{R"({"a":" x ","b":"5\" disk"})", R"({"b":"two\r\nlines"})"}));
}

TEST(Table, NamesTheOptionThatSettlesADoubt) {
  EXPECT_TRUE(mentions(Reading("a,b,a\n1,2,3\n").failure, {"line 1", "\"a\"", "--column 3="}));
  EXPECT_TRUE(mentions(Reading(",b\n1,2\n").failure, {"line 2", "--column 1="}));
  EXPECT_TRUE(mentions(Reading("name\nSmith,John\nDoe,Jane\n").failure, {"--header-line"}));
  EXPECT_TRUE(mentions(Reading("1,Ann\n2,Bob\n").notices, {"--header-line 0"}));
  EXPECT_TRUE(mentions(Reading("id,name,cost,sold\n", {.schema = kGoods}).notices,
                       {"\"price\"", "\"cost\"", "--column"}));
  EXPECT_TRUE(mentions(Reading("a,b;c\n1,2;3\n").failure, {"--delimiter"}));
  EXPECT_TRUE(mentions(Reading("x,y\n1,2\n", {.schema = kGoods}).failure, {"names no field"}));
  EXPECT_TRUE(mentions(Reading("id,price\n1,\"1,234\"\n", {.schema = kGoods}).refusals,
                       {"line 2", "1,234", "--decimal"}));
  EXPECT_TRUE(mentions(Reading("id,price\n1,\"1,234\"\n").notices, {"price", "--decimal"}));
}

TEST(Table, TakesTheOptions) {
  EXPECT_EQ(Reading("a,b,a\n1,2,3\n", {.options = {.column_names = {{3, "c"}}}}).records,
            Lines{R"({"a":1,"b":2,"c":3})"});
  EXPECT_EQ(Reading("1,x\n", {.options = {.header_line = 0, .column_names = {{1, "a"}, {2, "b"}}}})
                .records,
            Lines{R"({"a":1,"b":"x"})"});
  EXPECT_EQ(Reading("x,y\na,b\n1,2\n", {.options = {.header_line = 2}}).records,
            Lines{R"({"a":1,"b":2})"});
  const auto number_with = [](DecimalMark mark) {
    return Reading("a\n\"1,234\"\n", {.options = {.notation = {.decimal_mark = mark}}}).records;
  };
  EXPECT_EQ(number_with(DecimalMark::point), Lines{R"({"a":1234})"});
  EXPECT_EQ(number_with(DecimalMark::comma), Lines{R"({"a":1.234})"});
}

TEST(Table, ReadsPointsAsThousandsBesideDecimalCommasOnlyWhereTheyAreDeclaredNumbers) {
  const std::string file = "a;b\n1.234;2,5\n";
  EXPECT_EQ(Reading(file, {.schema = R"({"fields":{"a":"int","b":"float"}})"}).records,
            Lines{R"({"a":1234,"b":2.5})"});
  EXPECT_TRUE(mentions(Reading(file).failure, {"line 2", "1.234", "--decimal"}));

  const Reading phones("a;b\n612 345 678;2,5\n");
  EXPECT_EQ(phones.records, Lines{R"({"a":"612 345 678","b":2.5})"});
  EXPECT_TRUE(mentions(phones.notices, {"\"b\"", "--decimal point"}));
}

TEST(Table, PointsToTheHeaderBelowATitleAsWideAsTheTable) {
  EXPECT_TRUE(mentions(Reading("Sales,March\nid,name\n1,a\n2,b\n").notices, {"--header-line 2"}));
}

TEST(Table, NeverLetsAQuoteInPlainTsvSwallowRows) {
  const std::string file = "id\ttitle\n1\ta\n2\t\"Untitled\n3\t12\"\n";
  EXPECT_TRUE(mentions(Reading(file).refusals, {"line 3", "--quotes off"}));
  EXPECT_EQ(Reading(file, {.options = {.quoting = Quoting::off}}).records.back(),
            R"({"id":3,"title":"12\""})");
  EXPECT_EQ(Reading(file, {.options = {.quoting = Quoting::on}}).records.back(),
            R"({"id":2,"title":"Untitled\n3\t12"})");
}

TEST(Table, NeverGuessesDayAndMonth) {
  const std::string file = "day\n31/01/2026\n01/02/2026 8:00\n";
  const std::string schema = R"({"fields":{"day":"timestamp"}})";
  EXPECT_EQ(Reading(file).schema, R"({"fields":{"day":"text"}})");
  EXPECT_TRUE(mentions(Reading(file).notices, {"--date-order"}));
  EXPECT_TRUE(
      mentions(Reading(file, {.schema = schema}).refusals, {"line 2", "line 3", "--date-order"}));
  const Reading told(file, {.options = {.notation = {.date_order = DateOrder::day_first}}});
  EXPECT_EQ(told.schema, schema);
  EXPECT_EQ(told.records, (Lines{R"({"day":"2026-01-31"})", R"({"day":"2026-02-01 8:00"})"}));
}

TEST(Table, ReadsUnambiguousSpellingsOfTimes) {
  const auto read = [](std::string_view text) {
    const std::optional<int64_t> time = parse_timestamp(text, TimeZone());
    return time ? format_timestamp(*time) : "none";
  };
  for (const char* day : {"2026.03.01", "2026年3月1日", "1 Mar 2026", "01-MAR-2026",
                          "March 1, 2026", "Mar 1 2026 12:00 AM", "2026-03-01 00:00:00 UTC"}) {
    EXPECT_EQ(read(day), "2026-03-01T00:00:00Z") << day;
  }
  EXPECT_EQ(read("2026/3/1 1:05 pm +0100"), "2026-03-01T12:05:00Z");
  for (const char* other : {"01/03/2026", "2026.3.1", "1 Mar 26", "30 Feb 2026", "1 Marc 2026",
                            "2026-03-01 13:00 PM", "2026年3月1", "May"}) {
    EXPECT_EQ(read(other), "none") << other;
  }
}

TEST(Table, ReadsAListFromAJsonArrayOrSeparatedValues) {
  const Reading reading("n,x\n\"1, 2\",a\n\"[3,4]\",b\n5,c\n\"[6],\"\"y\"\":7\",d\n",
                        {.schema = R"({"fields":{"n":"int[]"}})"});
  EXPECT_EQ(reading.records,
            (Lines{R"({"n":[1,2],"x":"a"})", R"({"n":[3,4],"x":"b"})", R"({"n":[5],"x":"c"})"}));
  EXPECT_TRUE(mentions(reading.refusals, {"line 5", "JSON array"}));
}

TEST(Table, RefusesABrokenRowByItsLineAndReadsTheOthers) {
  const Reading reading(
      "a,b\r\n1,\"x\r\ny\"\r\n2\r\n3,x,y\r\n4,\"x\"y\r\n5,\xFF\r\n6,z\r\n7,\"open\r\n8,z\r\n");
  EXPECT_EQ(reading.records, (Lines{R"({"a":1,"b":"x\r\ny"})", R"({"a":6,"b":"z"})"}));
  EXPECT_TRUE(mentions(reading.refusals,
                       {"line 4: the row has 1 cell,", "line 5: the row has 3", "line 6: a quoted",
                        "line 7: the text is not valid UTF-8", "line 9: a quote is never closed"}));
}

TEST(Table, HandsAnEncodingToIconv) {
  const std::string gbk = "id,city\n1,\xC9\xCF\xBA\xA3\n2,\xB1\xB1\xBE\xA9\n";
  EXPECT_TRUE(mentions(Reading(gbk).failure, {"line 2", "--encoding"}));
  EXPECT_EQ(Reading(gbk, {.options = {.encoding = "GBK"}}).records,
            (Lines{R"({"id":1,"city":"上海"})", R"({"id":2,"city":"北京"})"}));
  EXPECT_TRUE(mentions(Reading(gbk + "3,\xFF\xFF\n", {.options = {.encoding = "GBK"}}).failure,
                       {"line 4", "GBK"}));
  EXPECT_TRUE(mentions(Reading(gbk, {.options = {.encoding = "nope"}}).failure, {"nope"}));
}

TEST(Table, DecodesCharactersThatSpanBlocks) {
  std::string cell;
  for (int i = 0; i < 150'000; ++i) {
    cell += "\xC9\xCF";
  }
  const Reading reading("ab\n" + cell + "\n", {.options = {.encoding = "GBK"}});
  ASSERT_EQ(reading.records.size(), 1U) << reading.failure;
  EXPECT_EQ(reading.records[0].size(), std::string(R"({"ab":""})").size() + 3 * 150'000);
}

TEST(Table, PassesCsvSpectrum) {
  const std::filesystem::path folder = "../shared/data/csv-spectrum";
  if (!exists(folder)) {
    GTEST_SKIP() << folder << " is missing";
  }
  int pairs = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "csvs")) {
    auto expected = nlohmann::json::parse(
        std::ifstream(folder / "json" / entry.path().filename().replace_extension("json")));
    nlohmann::json schema;
    for (auto& record : expected) {
      for (const auto& member : record.items()) {
        schema["fields"][member.key()] = "keyword";
      }
      std::erase_if(record.get_ref<nlohmann::json::object_t&>(),
                    [](const auto& member) { return member.second == ""; });
    }
    nlohmann::json actual;
    const Reading reading(File::open(entry.path()), {.schema = schema.dump()});
    for (const std::string& record : reading.records) {
      actual += nlohmann::json::parse(record);
    }
    EXPECT_EQ(actual, expected) << entry.path();
    ++pairs;
  }
  EXPECT_EQ(pairs, 11);
}

}  // namespace
}  // namespace riffle::io
