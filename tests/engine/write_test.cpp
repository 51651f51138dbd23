#include <future>

#include "engine/engine_fixture.h"
#include "support/proxy.h"

namespace riffle::test {
namespace {

using WriteTest = EngineFixture;

TEST_P(WriteTest, ARecordComesBackWithItsNumbersAndEscapesAsStored) {
  create(R"("n": "float")");
  writer_.put(R"({ "id": "7", "n": 19.990, "big": 123456789012345678901234, "s": "a \u963f" })");
  const std::string stored =
      R"({"id":"7","n":19.990,"big":123456789012345678901234,"s":"a \u963f"})";
  EXPECT_EQ(reader_.get(7).value().json, stored);
  EXPECT_EQ(reader_.query({}).items, std::vector{stored});
}

TEST_P(WriteTest, ABulkWriteNamesEachRefusalAndWritesTheRest) {
  create(R"("n": "int")");
  const WriteResult result = writer_.put_many(
      std::vector<std::string>{R"({"id":1,"n":1})", R"({"id":2,"n":"x"})", "{", R"({"id":1,"n":2})",
                               R"({"id":3,"s":")" + std::string(1 << 20, 'x') + "\"}"});
  EXPECT_EQ(result.written, 2U);
  ASSERT_EQ(result.errors.size(), 3U);
  EXPECT_EQ(result.errors[0].index, 1U);
  EXPECT_EQ(result.errors[0].cause, R"(the field "n" must be a 64-bit integer, not "x")");
  EXPECT_EQ(result.errors[1].index, 2U);
  EXPECT_EQ(result.errors[2].code, ErrorCode::limit_exceeded);
  EXPECT_EQ(reader_.query({}).items, std::vector<std::string>{R"({"id":1,"n":2})"});
}

TEST_P(WriteTest, TheLastOfARepeatedIdWinsAcrossALargeWrite) {
  create(R"("n": "int")", {}, R"(, "shards": 2)");
  std::vector<std::string> records;
  records.reserve(8000);
  for (int n = 0; n < 8000; ++n) {
    records.push_back(fmt::format(R"({{"id":{},"n":{}}})", n % 2000, n));
  }
  EXPECT_EQ(writer_.put_many(records).written, 8000U);
  EXPECT_EQ(reader_.query({.filter = "n >= 6000"}).total, 2000U);
  EXPECT_EQ(reader_.describe().count, 2000U);
}

TEST_P(WriteTest, RecordsOfAMebibyteAreWrittenReplacedAndRead) {
  create(R"("n": "int")", {}, R"(, "shards": 1)");
  for (const char fill : {'a', 'b'}) {
    std::vector<std::string> records;
    for (int id = 1; id <= 20; ++id) {
      records.push_back(
          fmt::format(R"({{"id":{},"s":"{}"}})", id, std::string((1 << 20) - 16, fill)));
    }
    EXPECT_EQ(writer_.put_many(records).written, 20U);
    EXPECT_TRUE(reader_.query({}).items == records);
  }
}

TEST_P(WriteTest, AddedIdsRiseSoEqualRecordsRepeat) {
  writing_client_.create("items", R"({"fields": {"n": "int"}})");
  writer_.put_many(std::vector<std::string>{R"({"n":3})", R"({"n":1})", R"({"n":1})"});
  const Record last = reader_.put("{}");
  EXPECT_EQ(last.json, R"({"_id":)" + last.id.text() + "}");
  writer_.put(R"({"n":2,"_id":)" + last.id.text() + "}");
  EXPECT_EQ(reader_.query({.fields = std::vector<std::string>{"n"}}).items,
            (std::vector<std::string>{R"({"n":3})", R"({"n":1})", R"({"n":1})", R"({"n":2})"}));
  EXPECT_TRUE(refuses([&] { writer_.put(R"({"_id":9000000000000000})"); },
                      ErrorCode::invalid_record, "later"));
}

TEST_P(WriteTest, ALargeBulkWriteAppliesOnceThoughAPartOfItIsCutOff) {
  writing_client_.create("items", R"({"fields": {"n": "int"}})");
  std::vector<std::string> records(3000);
  for (size_t n = 0; n < records.size(); ++n) {
    records[n] = fmt::format(R"({{"n":{},"pad":"{:x>400}"}})", n, "");
  }
  Proxy proxy(shared_redis().port());
  const Client client(RedisServer::url_at(proxy.port()), {.prefix = prefix_});
  proxy.spoil(Proxy::Fault::cut_request, R"("n":2900,)");
  EXPECT_EQ(client.collection("items").put_many(records).written, records.size());
  EXPECT_EQ(proxy.pending(), 0U);
  EXPECT_EQ(reader_.query({}).total, records.size());
  EXPECT_EQ(writer_.verify(), std::vector<std::string>());
}

TEST_P(WriteTest, APreconditionGuardsEveryKindOfWrite) {
  create(R"("n": "int")");
  const Record first = writer_.put(R"({"id":1})", {.exists = false});
  const Record second = writer_.patch(1, R"({"n":1})", {.version = first.version});
  const Precondition outdated{.version = first.version};
  constexpr ErrorCode kFailed = ErrorCode::precondition_failed;
  EXPECT_TRUE(refuses([&] { writer_.put(R"({"id":1})", {.exists = false}); }, kFailed));
  EXPECT_TRUE(refuses([&] { writer_.put_at(2, "{}", {.exists = true}); }, kFailed));
  EXPECT_TRUE(refuses([&] { writer_.put_at(1, "{}", outdated); }, kFailed));
  EXPECT_TRUE(refuses([&] { writer_.increment(1, R"({"n":1})", outdated); }, kFailed));
  EXPECT_TRUE(refuses([&] { writer_.remove(1, outdated); }, kFailed));
  EXPECT_EQ(reader_.get(1).value().version, second.version);
  EXPECT_TRUE(writer_.remove(1, {.version = second.version}));
  EXPECT_FALSE(writer_.remove(1));
}

TEST_P(WriteTest, AnIdCannotBeChangedOrContradicted) {
  create(R"("n": "int")");
  EXPECT_EQ(writer_.put_at("4", R"({"n":1})").json, R"({"id":4,"n":1})");
  EXPECT_TRUE(
      refuses([&] { writer_.put_at(4, R"({"id":5})"); }, ErrorCode::invalid_record, "differs"));
  EXPECT_TRUE(
      refuses([&] { writer_.patch(4, R"({"id":5})"); }, ErrorCode::invalid_record, "changed"));
  EXPECT_TRUE(refuses([&] { writer_.patch(5, "{}"); }, ErrorCode::unknown_record));
  EXPECT_EQ(ids({}), Ids{4});
}

TEST_P(WriteTest, ConcurrentIncrementsFromTwoClientsLoseNothing) {
  create(R"("n": "int")", {R"({"id":1})"}, R"(, "views": [{"sort": "n"}])");
  std::vector<std::future<void>> threads;
  threads.reserve(16);
  for (int thread = 0; thread < 16; ++thread) {
    threads.push_back(std::async(std::launch::async, [&, thread] {
      for (int i = 0; i < 25; ++i) {
        (thread % 2 == 0 ? writer_ : reader_).increment(1, R"({"n":1})");
      }
    }));
  }
  for (std::future<void>& thread : threads) {
    thread.get();
  }
  EXPECT_EQ(ids({.filter = "n = 400"}), Ids{1});
  EXPECT_EQ(writer_.verify(), std::vector<std::string>());
}

TEST_P(WriteTest, DeletingByFilterRefusesWhatCouldDeleteEverything) {
  create(R"("n": "int")", {R"({"id":1,"n":1})", R"({"id":2,"n":2})", R"({"id":3})"});
  EXPECT_TRUE(refuses([&] { writer_.remove_matching(" "); }, ErrorCode::invalid_filter, "empty"));
  EXPECT_TRUE(refuses(
      [&] {
        writer_.remove_matching("n = $n?", {{"n", 1}});
      },
      ErrorCode::invalid_filter, "optional"));
  EXPECT_TRUE(refuses(
      [&] {
        writer_.remove_many(std::vector<Id>{1, "x"});
      },
      ErrorCode::invalid_request));
  EXPECT_EQ(writer_.remove_matching("n = $n", {{"n", 1}}), 1U);
  EXPECT_EQ(writer_.remove_many(std::vector<Id>{1, 3, 3}), 1U);
  EXPECT_EQ(ids({}), Ids{2});
}

ON_BOTH_ENGINES(WriteTest);

}  // namespace
}  // namespace riffle::test
