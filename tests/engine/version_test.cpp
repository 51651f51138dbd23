#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <thread>

#include "riffle/riffle.h"
#include "support/proxy.h"
#include "support/redis_server.h"

namespace riffle::test {
namespace {

class Version : public testing::Test {
 protected:
  static std::string at(int version, int id = 1) {
    return fmt::format(R"({{"id":{},"v":{}}})", id, version);
  }

  static WriteResult remove(const Collection& from, int version, const Id& id = 1) {
    return from.remove_as_of({&id, 1}, std::to_string(version));
  }

  std::string stored(int id = 1) const { return items.get(id).value_or(Record()).json; }

  // The key of the only shard's state.
  std::string state() const {
    return shared_redis().command({"KEYS", options.prefix + ":items:*:state"}).at(0);
  }

  const Options options{.prefix = unique_prefix()};
  const Client client{shared_redis().url(), options};
  const Collection items = client.create(
      "items", R"({"id": "id", "version": "v", "shards": 1, "fields": {"id": "int", "v": "int"}})");
};

TEST_F(Version, ALowerPutIsSkippedAndCountedAndAnEqualOneIsWritten) {
  const WriteResult result = items.put_many(
      std::vector<std::string>{at(5), at(4), R"({"id":1})", R"({"id":1,"v":5,"x":1})", at(-1, 2)});
  EXPECT_EQ(result.written, 3U);
  EXPECT_EQ(result.stale, 2U);
  EXPECT_TRUE(result.errors.empty());
  EXPECT_TRUE(items.put(at(4)).is_stale);
  EXPECT_TRUE(items.patch(1, R"({"v": 3})").is_stale);
  EXPECT_FALSE(items.increment(1, R"({"x": 1})").is_stale);
  EXPECT_EQ(stored(), R"({"id":1,"v":5,"x":2})");
}

TEST_F(Version, ALowerDeleteIsSkipped) {
  items.put(at(5));
  EXPECT_EQ(remove(items, 4).stale, 1U);
  EXPECT_EQ(stored(), at(5));
  EXPECT_EQ(remove(items, 5).written, 1U);
}

TEST_F(Version, NoKindOfDeleteIsUndoneByARepeatedPut) {
  const std::vector<std::string> records = {at(5, 1), at(5, 2), at(5, 3)};
  items.put_many(records);
  items.remove(1);
  items.remove_matching("id = 2");
  remove(items, 5, 3);
  EXPECT_EQ(items.put_many(records).stale, 3U);
  EXPECT_FALSE(items.put(at(6)).is_stale);
  EXPECT_EQ(items.describe().count, 1U);
  EXPECT_TRUE(items.verify().empty());
}

TEST_F(Version, ADeleteThatComesBeforeItsPutStillWinsEvenIfItsReplyIsLost) {
  Proxy proxy(shared_redis().port());
  const Collection proxied = Client(RedisServer::url_at(proxy.port()), options).collection("items");
  remove(proxied, 1, 2);
  // Only the write holds the log's budget.
  proxy.spoil(Proxy::Fault::cut_reply, std::to_string(options.log_bytes));
  EXPECT_EQ(remove(proxied, 9).written, 0U);
  EXPECT_EQ(proxy.pending(), 0U);
  EXPECT_TRUE(items.put(at(8)).is_stale);
}

TEST_F(Version, ARestrictedDeleteLeavesNoTraceOnARecordThatItCannotSee) {
  items.put(at(5));
  EXPECT_EQ(remove(items.restricted_to("id > 1"), 1).stale, 0U);
  EXPECT_EQ(remove(items.restricted_to("id > 1"), 9).written, 0U);
  EXPECT_FALSE(items.put(at(6)).is_stale);
}

TEST_F(Version, ARestrictedDeleteNeitherBlocksNorProbesAMissingRecord) {
  const Collection others = items.restricted_to("id > 2");
  remove(others, 9);
  EXPECT_FALSE(items.put(at(1)).is_stale);
  remove(items, 5, 2);
  EXPECT_EQ(remove(others, 1, 2).stale, 0U);
}

TEST_F(Version, ADeleteIsForgottenAfterADayAndItsMemoryFreed) {
  remove(items, 9);
  const std::string kADayPasses = R"(
    for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
      local value = redis.call('HGET', KEYS[1], field)
      if field:find('^deleted:') then
        redis.call('HSET', KEYS[1], field, (value:gsub('^%d+', function(at) return at - 86400 end)))
      elseif field:find('^deletes:') then
        local at, ids = cmsgpack.unpack(value)
        redis.call('HSET', KEYS[1], field, cmsgpack.pack(at - 86400, ids))
      end
    end)";
  shared_redis().command({"EVAL", kADayPasses, "1", state()});
  EXPECT_FALSE(items.put(at(1)).is_stale);
  for (const std::string& field : shared_redis().command({"HKEYS", state()})) {
    EXPECT_FALSE(field.starts_with("delete")) << field;
  }
}

TEST_F(Version, TimesAreComparedAsInstantsAndAnotherFieldStartsAfresh) {
  remove(items, INT32_MAX);
  items.alter(
      R"({"id": "id", "version": "t", "shards": 1, "fields": {"id": "int", "t": "timestamp"}})");
  EXPECT_FALSE(items.put(R"({"id":1,"t":"1970-01-01T00:01:00Z"})").is_stale);
  EXPECT_TRUE(items.put(R"({"id":1,"t":"1970-01-01T08:00:59+08:00"})").is_stale);
}

TEST_F(Version, MustBeAnIntOrTimestampField) {
  for (const char* name : {"id", "name", "list", "_created", "missing"}) {
    const std::string schema = fmt::format(
        R"({{"id": "id", "version": "{}", "fields": {{"id": "int", "name": "text", "list": "int[]"}}}})",
        name);
    EXPECT_THROW(client.create("other", schema), Error) << name;
  }
  EXPECT_THROW(remove(client.create("other", R"({"fields": {}})"), 1), Error);
}

TEST_F(Version, AFeedEndsTheSameInAnyOrderFromManyClients) {
  constexpr int kIds = 24;
  constexpr int kVersions = 6;
  const auto is_delete = [](int id, int version) { return (id + version) % 3 == 0; };
  const auto consume = [&](unsigned seed) {
    const Collection own = Client(shared_redis().url(), options).collection("items");
    std::mt19937 random(seed);
    std::vector<int> versions = {1, 2, 3, 4, 5, kVersions};
    for (int id = 0; id < kIds; ++id) {
      std::shuffle(versions.begin(), versions.end(), random);
      for (const int version : versions) {
        if (is_delete(id, version)) {
          remove(own, version, id);
        } else {
          own.put(at(version, id));
        }
      }
    }
  };
  std::vector<std::jthread> consumers;
  for (const unsigned seed : {1, 2, 3, 4}) {
    consumers.emplace_back(consume, seed);
  }
  consumers.clear();
  for (int id = 0; id < kIds; ++id) {
    EXPECT_EQ(stored(id), is_delete(id, kVersions) ? "" : at(kVersions, id));
  }
}

}  // namespace
}  // namespace riffle::test
