#include <fmt/core.h>
#include <gtest/gtest.h>

#include "io/export_writer.h"
#include "io/file_source.h"
#include "io/hash_source.h"
#include "io/importer.h"
#include "support/cluster.h"
#include "support/redis_server.h"
#include "support/text_matchers.h"

namespace riffle::io {
namespace {

using test::mentions;

class Transfer : public testing::Test {
 protected:
  ImportResult import_from(RecordSource& source, const std::string& name,
                           const TargetOptions& target = {}) {
    const Reporter reporter{.refusal = [&](const Place& place, const std::string& cause) {
      refusals.push_back(place.text() + ": " + cause);
    }};
    return import_records(source, open_target(client, name, source, target).collection, reporter);
  }

  ImportResult import_text(std::string_view text, const std::string& name = "things",
                           const TargetOptions& target = {}) {
    return import_from(*file_source(File::in_memory(text)), name, target);
  }

  std::string exported(const std::string& name, const Query& query = {},
                       ExportFormat format = ExportFormat::json_lines) const {
    ExportWriter writer(client.collection(name), query, format);
    std::string text;
    while (writer.append_next(text)) {
    }
    return text;
  }

  Options options{.prefix = test::unique_prefix()};
  Client client{test::shared_redis().url(), options};
  std::vector<std::string> refusals;
};

TEST_F(Transfer, RefusesRecordsByLineAndInOrder) {
  const ImportResult result =
      import_text("id,n\n1,5\n2,five\n3\n\n4,6\n,7\n", "things",
                  {.schema = R"({"id":"id","fields":{"id":"int","n":"int"}})"});
  EXPECT_EQ(result.written, 2U);
  EXPECT_EQ(result.refused, 3U);
  ASSERT_EQ(refusals.size(), 3U);
  EXPECT_TRUE(mentions(refusals[0], {"line 3", "\"n\"", "five"}));
  EXPECT_TRUE(mentions(refusals[1], {"line 4"}));
  EXPECT_TRUE(mentions(refusals[2], {"line 7", "id"}));
}

TEST_F(Transfer, PointsToTheEncodingOptionInJsonToo) {
  EXPECT_EQ(import_text("{\"a\":\"x\"}\n{\"a\":\"\xC9\xCF\"}\n").written, 1U);
  EXPECT_TRUE(mentions(refusals.at(0), {"line 2", "--encoding"}));
}

TEST_F(Transfer, UsesTheSchemaOfAnExistingCollection) {
  client.create("things", R"({"id":"zip","fields":{"zip":"keyword"}})");
  import_text("zip\n12345\n");
  EXPECT_EQ(exported("things"), "{\"zip\":\"12345\"}\n");
  EXPECT_THROW(import_text("zip\n1\n", "things", {.id = "other"}), Error);
  EXPECT_THROW(import_text("zip\n1\n", "things", {.schema = R"({"fields":{}})"}), Error);
}

TEST_F(Transfer, KeepsTheOrderAcrossBatches) {
  std::string file = "id,n\n";
  for (int n = 1; n <= 33'000; ++n) {
    file += fmt::format("{},{}\n", n % 10, n);
  }
  import_text(file + "x\n", "things", {.id = "id"});
  EXPECT_EQ(client.collection("things").get(0)->json, R"({"id":0,"n":33000})");
  EXPECT_TRUE(mentions(refusals.at(0), {"line 33002"}));
}

TEST_F(Transfer, SaysThatRecordsWereWrittenWhenItStopsMidway) {
  std::string file = "id,pad\n";
  for (int n = 0; n < 64'000; ++n) {
    file += fmt::format("{},padding\n", n % 10);
  }
  file += "\xFF\xFF";
  const auto source = file_source(File::in_memory(file), {.encoding = "GBK"});
  try {
    import_from(*source, "things", {.schema = R"({"id":"id","fields":{"id":"int"}})"});
    ADD_FAILURE() << "it read bytes that are not GBK";
  } catch (const Error& error) {
    EXPECT_TRUE(mentions(error.what(), {"after writing at least 32768", "line 64002"}));
  }
}

TEST_F(Transfer, ExportAndImportAreABackup) {
  const std::string records = R"([{"id":9,"x":1.10,"t":"a\nb"},{"id":2,"x":1e2,"more":{"k":[]}},
                                  {"id":5,
                                   "big":12345678901234567890}])";
  for (const char* id : {R"("id":"id",)", ""}) {
    const std::string name = *id != '\0' ? "keyed" : "plain";
    import_text(records, name,
                {.schema = fmt::format(R"({{{}"fields":{{"id":"int"}},"shards":3}})", id)});
    const std::string schema = client.collection(name).describe().schema;
    const std::string backup = exported(name, {.sort = "_created"});
    EXPECT_TRUE(mentions(backup, {"1.10", "1e2", "12345678901234567890"}));
    EXPECT_LT(backup.find("\"id\":9"), backup.find("\"id\":2"));

    client.drop(name);
    EXPECT_EQ(import_text(backup, name, {.schema = schema}).written, 3U);
    EXPECT_EQ(client.collection(name).describe().schema, schema);
    EXPECT_EQ(exported(name, {.sort = "_created"}), backup);
  }
}

TEST_F(Transfer, ExportsCsvInWhichNoCellRunsAsAFormula) {
  import_text(R"json({"id":1,"a":"=1+1","n":-5,"to":{"city":"上海"}}
                     {"id":2,"a":" @x","=h":"say \"hi\", twice","l":[1,2]}
                     {"id":3,"a":"x;=y","n":null,"l":"-2+3"}
                     {"id":4,"a":"-2"})json",
              "things", {.schema = R"({"id":"id","fields":{"id":"int","unused":"text"}})"});
  EXPECT_EQ(exported("things", {}, ExportFormat::csv),
            "\xEF\xBB\xBFid,a,n,to.city,'=h,l,unused\r\n"
            "1,'=1+1,-5,上海,,,\r\n"
            "2,' @x,,,\"say \"\"hi\"\", twice\",\"[1,2]\",\r\n"
            "3,\"x;=y\",,,,'-2+3,\r\n"
            "4,-2,,,,,\r\n");
  EXPECT_EQ(exported("things", {.filter = "id > 4"}, ExportFormat::csv),
            "\xEF\xBB\xBFid,unused\r\n");
}

TEST_F(Transfer, ImportsHashesAndLeavesThemUntouched) {
  const test::RedisServer& redis = test::shared_redis();
  const std::string stem = options.prefix + "-user:";
  redis.command({"HSET", stem + "1", "id", "1", "zip", "08123", "age", "30"});
  redis.command({"HSET", stem + "2", "id", "2", "zip", ""});
  redis.command({"HSET", stem + "3", "id", "3", "zip", "\xFF"});
  redis.command({"SET", stem + "count", "3"});
  const std::vector<std::string> before = redis.command({"DUMP", stem + "1"});

  // The pattern also matches the keys of the collection that is being filled.
  import_from(*hash_source(redis.url(), options, {.pattern = options.prefix + "*"}), "things");
  EXPECT_EQ(exported("things"), "{\"id\":1,\"zip\":\"08123\",\"age\":30}\n{\"id\":2}\n");
  ASSERT_EQ(refusals.size(), 1U);
  EXPECT_TRUE(mentions(refusals[0], {"user:3", "UTF-8"}));
  EXPECT_EQ(redis.command({"DUMP", stem + "1"}), before);
}

TEST_F(Transfer, ImportsHashesFromEveryMasterOfACluster) {
  test::RedisCluster cluster;
  for (int n = 0; n < 30; ++n) {
    const std::string key = fmt::format("riffle-user:{}", n);
    cluster.master_of(key).command({"HSET", key, "n", std::to_string(n)});
  }
  const HashOptions hashes{.pattern = "riffle-user:*", .key_field = "key"};
  EXPECT_EQ(
      import_from(*hash_source(cluster.url(), options, hashes), "things", {.id = "key"}).written,
      30U);
  EXPECT_EQ(client.collection("things").get("riffle-user:7")->json,
            R"({"key":"riffle-user:7","n":7})");
}

}  // namespace
}  // namespace riffle::io
