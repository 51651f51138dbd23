#include <atomic>
#include <future>

#include "archive/archive_fixture.h"
#include "support/proxy.h"

namespace riffle::test {
namespace {

class ArchiveWrite : public Twins {
 protected:
  // Runs `job` again and again, each time with all requests after one more spoilt, until none is.
  void stop_at_each_step(Proxy& proxy, Proxy::Fault fault, Options options,
                         const std::string& redis_url,
                         const std::function<void(const Collection&, int id)>& job) {
    constexpr unsigned kAll = 1'000'000;
    options.timeout = std::chrono::milliseconds(redis_url == redis_url_ ? 30'000 : 250);
    for (unsigned spared = 0; !HasFailure(); ++spared) {
      SCOPED_TRACE(fmt::format("after {} requests", spared));
      tiered_->archive();
      const int id = next_id_++;
      put_range(id, 1, kOld);
      proxy.spoil(fault, "", kAll, spared);
      bool has_failed = false;
      try {
        job(Client(redis_url, options).collection("items"), id);
      } catch (const Error&) {
        has_failed = true;
      }
      expect_all_there();
      if (!has_failed && proxy.pending() == kAll) {
        return;
      }
      ASSERT_LT(spared, 200U);
    }
  }

  static void archive(const Collection& collection, int /*id*/) { collection.archive(); }
  static void rewrite_archived(const Collection& collection, int id) {
    collection.put(record(id - 1, kOld));
  }

  int next_id_ = 3;
};
ON_EVERY_DATABASE(ArchiveWrite);

TEST_P(ArchiveWrite, AnArchivedRecordKeepsItsVersionAndTakesEveryKindOfWrite) {
  create(R"("n": "int")", R"(, "version": "n")");
  put_range(0, 12, kOld);
  const Record before = *tiered_->get(1);
  ASSERT_EQ(tiered_->archive(), 12U);
  EXPECT_EQ(tiered_->get(1)->version, before.version);
  EXPECT_EQ(tiered_->get(1)->json, before.json);

  tiered_->patch(1, R"({"x":1})", {.version = before.version});
  plain_->patch(1, R"({"x":1})");
  for (const Collection& collection : {*tiered_, *plain_}) {
    collection.increment(2, R"({"n":5})");
    EXPECT_TRUE(refuses([&] { collection.put(record(3, kOld), {.exists = false}); },
                        ErrorCode::precondition_failed));
    EXPECT_TRUE(collection.put(R"({"id":4,"n":0})").is_stale);
    EXPECT_TRUE(collection.remove(5));
    EXPECT_FALSE(collection.remove(5));
    EXPECT_TRUE(collection.put(record(5, kOld)).is_stale);
    EXPECT_EQ(collection.remove_matching("id > 8"), 3U);
  }
  expect_same({.sort = "_created"});
  EXPECT_EQ(tiered_->archive(), 4U);
  expect_same({.sort = "_created"});
  EXPECT_EQ(tiered_->verify(), std::vector<std::string>());
}

TEST_P(ArchiveWrite, ALongRunLeavesFewCopiesOfItsRecordsInTheLog) {
  create();
  put_range(0, 3000, kOld);
  Options short_log = options();
  short_log.log_bytes = 160'000;
  ASSERT_EQ(open(short_log).archive(), 3000U);
  ASSERT_EQ(keys("log").size(), 3U);
  for (const std::string& key : keys("log")) {
    const auto offset = [&](const char* command, const char* from, const char* to) {
      return std::stoull(shared_redis().command({command, key, from, to, "COUNT", "1"}).front());
    };
    EXPECT_LE(offset("XREVRANGE", "+", "-") - offset("XRANGE", "-", "+"), 160'000U / 8 / 3);
  }
  expect_all_there();
}

TEST_P(ArchiveWrite, ARecordWhoseIdTheTablesCannotHoldStaysInRedis) {
  const Collection collection = Client(redis_url_, options()).create("items", R"({"id": "id",
      "fields": {"id": "keyword"}, "archive": {"field": "_created", "keep": "0s"}})");
  for (const size_t length : {0, 255, 256}) {
    collection.put_at(std::string(length, 'x'), "{}");
  }
  EXPECT_EQ(collection.archive(), 2U);
  EXPECT_EQ(collection.query({}).items.size(), 3U);
}

TEST_P(ArchiveWrite, EachRecordCountsOnceWhereverTheDatabasesConnectionBreaks) {
  create_and_archive(3, 0);
  Proxy proxy(server().port());
  Options proxied = options();
  proxied.archive_url = server().at_port(url, proxy.port());
  stop_at_each_step(proxy, Proxy::Fault::cut_reply, proxied, redis_url_, archive);
  stop_at_each_step(proxy, Proxy::Fault::cut_reply, proxied, redis_url_, rewrite_archived);
  EXPECT_EQ(tiered_->verify(), std::vector<std::string>());
}

TEST_P(ArchiveWrite, EachRecordCountsOnceWhereverRedisIsCutOffOrGetsTheRequestLate) {
  if (GetParam() == SqlProduct::mysql) {
    GTEST_SKIP() << "Redis's side is the same as with MariaDB";
  }
  create_and_archive(3, 0);
  Proxy proxy(shared_redis().port());
  const auto fault = is_postgres() ? Proxy::Fault::late_request : Proxy::Fault::cut_request;
  stop_at_each_step(proxy, fault, options(), RedisServer::url_at(proxy.port()), archive);
  stop_at_each_step(proxy, fault, options(), RedisServer::url_at(proxy.port()), rewrite_archived);
  EXPECT_EQ(tiered_->verify(), std::vector<std::string>());
}

TEST_P(ArchiveWrite, TwoRunsAndTwoWritersAtOnceLoseNothingAndRepeatNothing) {
  constexpr int kRecords = 300;
  constexpr int kIncrements = 60;
  create(R"("n": "int", "sum": "int")");
  put_range(0, kRecords, kOld);
  std::atomic<int> writers = 2;
  const auto write = [&](int stride) {
    const std::shared_ptr<void> done(nullptr, [&](void*) { --writers; });
    const Collection collection = open(options());
    for (int step = 0; step < kIncrements; ++step) {
      collection.increment(step * stride % 20, R"({"sum":1})");
      plain_->increment(step * stride % 20, R"({"sum":1})");
    }
  };
  const auto sweep = [&] {
    for (const Collection collection = open(options()); writers > 0;) {
      collection.archive();
    }
  };
  const auto read = [&](Engine engine) {
    const Collection collection = open({.engine = engine, .prefix = prefix_, .archive_url = url});
    for (int step = 0; writers > 0; ++step) {
      const Query query{.filter = "n >= 0",
                        .sort = step % 2 == 0 ? "n" : "-at",
                        .limit = 30,
                        .around = Id(step % 20),
                        .fields = {{"id"}}};
      expect_same(collection, query);
      EXPECT_TRUE(collection.get(step % 20));
      EXPECT_EQ(collection.describe().count, kRecords);
      EXPECT_EQ(exported(collection, {}).size(), kRecords);
    }
  };
  std::future<void> jobs[] = {std::async(std::launch::async, write, 1),
                              std::async(std::launch::async, write, 7),
                              std::async(std::launch::async, sweep),
                              std::async(std::launch::async, sweep),
                              std::async(std::launch::async, read, Engine::redis),
                              std::async(std::launch::async, read, Engine::local)};
  for (std::future<void>& job : jobs) {
    job.get();
  }
  expect_all_there();
  EXPECT_EQ(tiered_->verify(), std::vector<std::string>());
}

}  // namespace
}  // namespace riffle::test
