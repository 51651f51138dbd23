#include <csignal>
#include <deque>
#include <fstream>
#include <future>
#include <thread>

#include "remote/fixture.h"
#include "remote/lease.h"
#include "support/child_process.h"
#include "support/proxy.h"

namespace riffle::test {
namespace {

bool is_running(const std::future<Page>& query) {
  return query.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

class Builders : public RemoteTest {
 protected:
  static constexpr int kSeveralSteps = 9000;  // Records whose set no one script can write.

  ChildProcess& start_asker(const std::string& url, const Listing& listing, int threads) {
    const std::vector<std::string> words{RIFFLE_ASKER, url, options_.prefix, listing.filter,
                                         std::to_string(threads)};
    return askers_.emplace_back(words, folder_.path() / "answers");
  }

  std::map<std::string, int> answers_printed() const {
    std::map<std::string, int> counts;
    std::ifstream file(folder_.path() / "answers");
    for (std::string line; std::getline(file, line);) {
      ++counts[line];
    }
    return counts;
  }

  std::string proxy_url() const {
    const std::string direct = shared_redis().url();
    return direct.substr(0, direct.rfind(':') + 1) + std::to_string(proxy_.port());
  }

  Proxy proxy_{shared_redis().port()};
  ScratchFolder folder_;
  std::deque<ChildProcess> askers_;
};

TEST_F(Builders, FiftyFirstRequestsFromFiveProcessesCauseOneScan) {
  create(kSeveralSteps);
  for (int process = 0; process < 5; ++process) {
    start_asker(url_, {}, 10);
  }
  for (ChildProcess& asker : askers_) {
    EXPECT_TRUE(asker.succeeds());
  }
  const std::map<std::string, int> wanted{{"scan 9000", 1}, {"result set 9000", 49}};
  EXPECT_EQ(answers_printed(), wanted);
}

TEST_F(Builders, KillingOneInItsScanOnlyDelaysTheOthers) {
  create(300);
  proxy_.spoil(Proxy::Fault::drop_reply, ":rows");
  const ChildProcess& builder = start_asker(proxy_url(), in_group(1), 1);
  wait_until("it scans", [&] { return proxy_.pending() == 0; });
  ASSERT_EQ(keys("lock").size(), 1U);
  builder.signal(SIGKILL);

  Query query = in_group(1).query();
  query.sort = "";
  EXPECT_EQ(ask(query).total, expected(in_group(1)).size());
  EXPECT_EQ(ask(query).explain->source, "result set");
}

TEST_F(Builders, TheHalfBuiltSetOfOneThatWasKilledIsNeverServed) {
  create(kSeveralSteps);
  check(in_group(1));  // Now Redis knows the scripts.
  proxy_.spoil(Proxy::Fault::drop_reply, "\r\n#");
  const ChildProcess& builder = start_asker(proxy_url(), {}, 1);
  wait_until("each shard has a part", [&] { return keys("set").size() == 2 * kShards; });
  builder.signal(SIGKILL);
  for (const std::string& key : keys("set")) {
    EXPECT_NE(shared_redis().command({"PTTL", key}).at(0), "-1");
  }
  for (const std::string& key : keys("lock")) {
    shared_redis().command({"DEL", key});
  }
  const Page page = ask({.explain = true});
  EXPECT_EQ(page.total, model_.size());
  EXPECT_EQ(page.explain->source, "scan");
}

TEST_F(Builders, WritesDuringABuildAreNotLost) {
  create(2000);
  check(in_group(0));
  url_ = proxy_url();
  reconnect();
  proxy_.spoil(Proxy::Fault::delay_reply, ":rows");
  auto building = std::async(std::launch::async, [&] { return ask(in_group(1).query()); });
  while (is_running(building)) {
    put_random(static_cast<int>(random_() % 2000), 5);
  }
  EXPECT_EQ(building.get().explain->source, "scan");
  EXPECT_EQ(check(in_group(1)).source, "result set");
  check_all_paging(in_group(1), "result set");
}

TEST_F(Builders, OneWhoseLogIsTrimmedUnderItStartsAgain) {
  options_.log_bytes = 4096;
  options_.max_result_sets = 0;
  create(200);
  url_ = proxy_url();
  reconnect();
  wait_until("a query takes two scans", [&, queries = uint64_t{0}]() mutable {
    proxy_.spoil(Proxy::Fault::delay_reply, ":rows", 2);
    auto scanning = std::async(std::launch::async, [&] { return ask(Listing{}.query()); });
    for (int turn = 0; turn < 100 && is_running(scanning); ++turn) {
      put_random(0, 200);
    }
    EXPECT_EQ(scanning.get().total, 200U);
    return stats().scans > ++queries;
  });
}

TEST_F(Builders, ASlowOneNeitherFreesNorTakesTheNextOnesLock) {
  redis::Client redis(shared_redis().url(), options_);
  redis::Call call(options_.timeout);
  const std::string key = options_.prefix + ":lock";
  remote::Lease next(redis, key);
  {
    remote::Lease slow(redis, key);
    ASSERT_TRUE(slow.try_acquire(call));
    EXPECT_FALSE(next.try_acquire(call));
    shared_redis().command({"PEXPIRE", key, "0"});
    ASSERT_TRUE(next.try_acquire(call));
    shared_redis().command({"PERSIST", key});
    std::this_thread::sleep_for(remote::Lease::kTerm / 4);
    slow.renew(call);
  }
  EXPECT_EQ(shared_redis().command({"PTTL", key}).at(0), "-1");
  next.renew(call);
  EXPECT_GT(std::stoi(shared_redis().command({"PTTL", key}).at(0)), 0);
}

TEST_F(Builders, NoMoreScanAtOnceThanMaxScans) {
  options_.max_scans = 1;
  options_.max_result_sets = 0;
  options_.timeout = std::chrono::seconds(1);
  create(50);
  url_ = proxy_url();
  reconnect();
  check(in_group(0));
  proxy_.spoil(Proxy::Fault::drop_reply, ":rows");
  auto stuck = std::async(std::launch::async, [&] { return ask(in_group(1).query()); });
  wait_until("it scans", [&] { return proxy_.pending() == 0; });
  auto queued = std::async(std::launch::async, [&] { return ask(in_group(2).query()); });
  std::this_thread::sleep_for(options_.timeout / 5);
  const uint64_t scans = stats().scans;
  if (is_running(stuck)) {
    EXPECT_EQ(scans, 2U);
  }
  EXPECT_THROW(stuck.get(), Error);
}

}  // namespace
}  // namespace riffle::test
