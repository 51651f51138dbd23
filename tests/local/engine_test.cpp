#include "local/engine.h"

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "local/shared_replica.h"
#include "query/binder.h"
#include "riffle/client.h"
#include "store/catalog.h"
#include "support/loopback.h"
#include "support/redis_server.h"

namespace riffle::local {
namespace {

constexpr std::string_view kSchema = R"({"id": "id", "shards": 4,
    "fields": {"id": "int", "version": "int", "name": "text"}})";

// An engine, and another client that writes to its collection.
class LocalEngine : public testing::Test {
 protected:
  void create(const test::RedisServer& server = test::shared_redis()) {
    url_ = server.url();
    client_.emplace(url_, options_);
    collection_ = client_->create("things", kSchema);
  }

  std::shared_ptr<const store::Store> open_store() {
    const store::Catalog catalog(url_, options_);
    redis::Call call = catalog.begin_call();
    return std::make_shared<const store::Store>(catalog.open(catalog.get("things", call)));
  }

  void start() {
    store_ = open_store();
    engine_.emplace(store_);
  }

  static std::string record(int id, int version, size_t padding = 0) {
    return fmt::format(R"({{"id":{},"version":{},"name":"Name {}","padding":"{}"}})", id, version,
                       id % 3, std::string(padding, '.'));
  }

  void put(int first, int count, int version, size_t padding = 0) {
    std::vector<std::string> records;
    for (int id = first; id < first + count; ++id) {
      records.push_back(model_[id] = record(id, version, padding));
    }
    ASSERT_EQ(collection_->put_many(records).written, count);
  }

  std::optional<Answer> ask(const Query& query, uint64_t* round_trips = nullptr) {
    redis::Call call(options_.timeout);
    std::optional<Answer> answer =
        engine_->answer(bind_query(query, store_->schema(), "things"), call);
    if (round_trips != nullptr) {
      *round_trips = call.round_trips;
    }
    return answer;
  }

  // While there is no index there is no answer, but no answer is ever wrong.
  void expect_model() {
    std::optional<Answer> answer;
    test::wait_until("an index", [&] { return (answer = ask({.limit = 1000})).has_value(); });
    ASSERT_EQ(answer->total, model_.size());
    auto expected = model_.begin();
    for (const Hit& hit : answer->hits) {
      ASSERT_EQ(hit.json, (expected++)->second);
    }
  }

  Options options_{.prefix = test::unique_prefix()};
  std::string url_;
  std::optional<Client> client_;
  std::optional<Collection> collection_;
  std::map<int, std::string> model_;
  std::shared_ptr<const store::Store> store_;
  std::optional<Engine> engine_;
};

TEST_F(LocalEngine, SeesEveryAcknowledgedWriteAtOnce) {
  create();
  put(0, 300, 0);
  start();
  ASSERT_TRUE(engine_->wait_until_loaded());
  EXPECT_FALSE(engine_->is_loading());
  EXPECT_GT(engine_->memory_bytes(), 0);
  for (int round = 1; round <= 60; ++round) {
    put(round * 7, round % 9 == 0 ? 400 : 3, round);
    collection_->remove(round * 3);
    model_.erase(round * 3);
    expect_model();
  }
}

TEST_F(LocalEngine, AsksRedisOnceOrWithinMaxStalenessNotAtAll) {
  create();
  put(0, 10, 0);
  start();
  ASSERT_TRUE(engine_->wait_until_loaded());
  uint64_t round_trips = 0;
  EXPECT_EQ(ask({}, &round_trips).value().total, 10);
  EXPECT_EQ(round_trips, 1);
  EXPECT_EQ(ask({.max_staleness = 3600}, &round_trips).value().total, 10);
  EXPECT_EQ(round_trips, 0);
}

TEST_F(LocalEngine, LoadsExactlyWhileRecordsChange) {
  create();
  put(0, 900, 0, 2000);
  for (int round = 1; round <= 4; ++round) {
    start();
    for (int id = 0; engine_->is_loading(); id += 37) {
      put(id % 950, 5, round);
      collection_->remove((id + 400) % 950);
      model_.erase((id + 400) % 950);
    }
    expect_model();
  }
}

TEST_F(LocalEngine, ConcurrentReadersNeverGoBackWhileSegmentsMerge) {
  create();
  start();
  ASSERT_TRUE(engine_->wait_until_loaded());
  constexpr int kBatch = 60;
  std::atomic<uint64_t> acknowledged = 0;
  std::vector<std::jthread> readers;
  readers.reserve(3);
  for (int count = 0; count < 3; ++count) {
    readers.emplace_back([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        const uint64_t least = acknowledged;
        const uint64_t total = ask({.filter = "name CONTAINS 'name'", .limit = 1}).value().total;
        ASSERT_GE(total, least);
        ASSERT_LE(total, acknowledged + kBatch);
      }
    });
  }
  for (int round = 0; round < 60; ++round) {
    put(round * kBatch, kBatch, 0);
    acknowledged += kBatch;
    put(round * 11, 20, round);
  }
  readers.clear();
  expect_model();
}

TEST_F(LocalEngine, ATrimmedLogLosesTheReplicaButLateHeadsDoNot) {
  create();
  put(0, 50, 0);
  store_ = open_store();
  SharedReplica shared(*store_);
  shared.reset(std::make_shared<const Replica>(load(*store_, {}).value()));
  redis::Call call(options_.timeout);
  const auto check_heads = [&] {
    return SharedReplica::HeadCheck{shared.read().replica, redis::Clock::now(),
                                    store_->heads(call)};
  };

  put(0, 5, 1);
  SharedReplica::HeadCheck late = check_heads();
  put(0, 5, 2);
  ASSERT_TRUE(shared.catch_up(check_heads(), call));
  late.asked_at = redis::Clock::now();
  ASSERT_TRUE(shared.catch_up(late, call));

  put(0, 50, 3);
  put(0, 50, 4);
  test::shared_redis().command({"XTRIM", store_->keys().log(0), "MAXLEN", "1"});
  EXPECT_FALSE(shared.catch_up(check_heads(), call));
}

TEST_F(LocalEngine, RebuildsAfterRedisWasRestoredToAnEarlierState) {
  test::RedisServer server;
  create(server);
  put(0, 50, 0);
  server.command({"SAVE"});
  const std::map<int, std::string> saved = model_;
  put(20, 50, 1);
  start();
  expect_model();

  server.kill();
  server.start();
  model_ = saved;
  expect_model();
}

TEST_F(LocalEngine, FetchesTheRecordsThatDoNotFitItsBudget) {
  options_.local_memory_bytes = 200'000;
  create();
  put(0, 300, 0, 3000);
  start();
  ASSERT_TRUE(engine_->wait_until_loaded());
  EXPECT_LE(engine_->memory_bytes(), options_.local_memory_bytes);
  expect_model();
  put(100, 5, 1, 3000);
  expect_model();

  const Answer answer = ask({.filter = "id = 7", .facets = {{"name"}}}).value();
  EXPECT_EQ(answer.facets.at(0).at(0).sample, model_[7]);
}

TEST_F(LocalEngine, HasNoAnswerWhenTheRowsOrTheIndexDoNotFitItsBudget) {
  options_.local_memory_bytes = 3000;
  create();
  for (const int records : {20, 300}) {
    put(0, records, 0);
    start();
    EXPECT_FALSE(engine_->wait_until_loaded());
    EXPECT_FALSE(engine_->is_loading());
    EXPECT_FALSE(ask({}));
    EXPECT_EQ(engine_->memory_bytes(), 0);
  }
}

TEST_F(LocalEngine, ARecordThatVanishedIsAnErrorAndNotAShortPage) {
  create();
  put(0, 10, 0);
  store_ = open_store();
  const std::string id = bind_id(3, store_->schema());
  test::shared_redis().command({"HDEL", store_->keys().records(store_->shard_of(id)), id});
  start();
  EXPECT_ANY_THROW({
    engine_->wait_until_loaded();
    ask({});
  });
}

TEST_F(LocalEngine, GivesUpItsIndexWhenThatOutgrowsItsBudget) {
  options_.local_memory_bytes = 30'000;
  create();
  start();
  ASSERT_TRUE(engine_->wait_until_loaded());
  put(0, 2000, 0);
  test::wait_until("the index to go", [&] { return !ask({}); });
}

TEST_F(LocalEngine, ReportsThatItsCollectionWasDropped) {
  create();
  store_ = open_store();
  client_->drop("things");
  engine_.emplace(store_);
  EXPECT_THROW(engine_->wait_until_loaded(), store::ShardMismatch);
  EXPECT_FALSE(engine_->is_loading());
}

TEST_F(LocalEngine, ReportsARedisThatCannotBeReached) {
  create();
  options_.timeout = std::chrono::milliseconds(200);
  const store::Catalog nowhere(fmt::format("redis://127.0.0.1:{}", test::free_port()), options_);
  engine_.emplace(std::make_shared<const store::Store>(nowhere.open(open_store()->definition())));
  EXPECT_THROW(engine_->wait_until_loaded(), Error);
  EXPECT_TRUE(engine_->is_loading());
}

}  // namespace
}  // namespace riffle::local
