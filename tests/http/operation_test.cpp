#include <csignal>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "fixture.h"

namespace riffle::test {
namespace {

TEST(Operation, ThirtyTwoClientsOnTwoServersLoseNoIncrement) {
  constexpr size_t kClients = 32;
  constexpr size_t kEach = 25;
  const std::string prefix = unique_prefix();
  const TestService services[] = {TestService({}, Engine::local, prefix),
                                  TestService({}, Engine::redis, prefix)};
  create_shop(services[0].client);
  std::mutex mutex;
  std::set<size_t> seen;
  std::vector<std::jthread> clients;
  for (size_t index = 0; index < kClients; ++index) {
    clients.emplace_back([&, index] {
      HttpClient http = services[index % 2].connect();
      for (size_t count = 0; count < kEach; ++count) {
        const Reply reply = http.call("POST", kShop + "/records/1/increment", R"({"sales": 1})");
        ASSERT_EQ(reply.status, 200) << reply.body;
        const std::lock_guard lock(mutex);
        seen.insert(json_of(reply)["sales"].get<size_t>());
      }
    });
  }
  clients.clear();
  EXPECT_EQ(seen.size(), kClients * kEach);
  EXPECT_EQ(json_of(services[1].connect().call("GET", kShop + "/records/1"))["sales"],
            kClients * kEach);
}

TEST(Operation, WhileRedisHangsTheServiceIsAliveAndRefusesWhatItCannotHold) {
  const RedisServer redis;
  http::ServerOptions options;
  options.max_pending_requests = 40;
  const TestService service(options, Engine::redis, unique_prefix(), redis.url());
  create_shop(service.client);
  redis.signal(SIGSTOP);

  std::mutex mutex;
  std::multiset<int> statuses;
  std::vector<std::jthread> clients(50);
  for (std::jthread& client : clients) {
    client = std::jthread([&] {
      const Reply reply = service.connect().call("GET", kShop + "/records/1");
      if (reply.status != 200) {
        EXPECT_TRUE(is_problem(reply, 503, "overloaded", "40"));
      }
      const std::lock_guard lock(mutex);
      statuses.insert(reply.status);
    });
  }
  wait_until("the surplus is refused", [&] {
    const std::lock_guard lock(mutex);
    return statuses.size() >= 10;
  });
  EXPECT_EQ(service.connect().call("GET", "/health").status, 200);
  EXPECT_EQ(service.connect().call("GET", "/metrics").status, 200);
  redis.signal(SIGCONT);
  clients.clear();
  EXPECT_EQ(statuses.count(200), 40);
}

TEST(Operation, WithoutRedisItIsAliveButNotReady) {
  RedisServer redis;
  const Client client(redis.url(), {.engine = Engine::local, .timeout = std::chrono::seconds(1)});
  const http::Server server(client, TestService::on_a_free_port({}));
  create_shop(client);
  HttpClient http(server.port());
  EXPECT_EQ(http.call("GET", "/ready").status, 200);
  redis.kill();
  EXPECT_EQ(http.call("GET", "/health").status, 200);
  EXPECT_TRUE(is_problem(http.call("GET", "/ready"), 503, "unavailable", "127.0.0.1"));
  EXPECT_TRUE(is_problem(http.call("POST", kShop + "/query"), 503, "unavailable"));
}

TEST(Operation, MetricsCountByRouteSourceAndCollection) {
  const TestService service({}, Engine::redis);
  create_shop(service.client);
  HttpClient http = service.connect();
  http.call("GET", kShop + "/records?filter=price>10&limit=1");
  http.call("GET", kShop + "/records?filter=price>10&limit=2");
  http.call("GET", kShop + "/records/99");
  const std::string metrics = http.call("GET", "/metrics").body;
  const std::string latency =
      R"(riffle_http_request_duration_seconds_count{method="GET",route="/v1/collections/{name}/records",)";
  for (
      const std::string& line : std::vector<std::string>{
          latency + R"(source="scan"} 1)", latency + R"(source="result set"} 1)",
          R"(riffle_http_errors_total{route="/v1/collections/{name}/records/{id}",status="404"} 1)",
          R"(riffle_scans_total{collection="shop"} 1)",
          R"(riffle_result_set_hits_total{collection="shop"} 1)",
          R"(riffle_index_memory_bytes{collection="shop"} 0)",
          R"(riffle_log_lag_bytes{collection="shop"} 0)"}) {
    EXPECT_NE(metrics.find(line + "\n"), std::string::npos) << line;
  }
}

TEST(Operation, TheSlowQueryLogHasTheFilterOnOneLineAndNoSecret) {
  std::mutex mutex;
  std::vector<std::string> lines;
  http::ServerOptions options;
  options.keys = {{"secret-key", http::Role::read, {}, ""}};
  options.slow_query = {};
  options.log = [&](const std::string& line) {
    const std::lock_guard lock(mutex);
    lines.push_back(line);
  };
  const TestService service(options);
  create_shop(service.client);
  HttpClient http = service.connect("secret-key");
  http.call("GET", kShop + "/records/1");
  http.call("GET", kShop + "/records?filter=name%0A=$q&param.q=secret-word&sort=-id");
  const std::lock_guard lock(mutex);
  ASSERT_EQ(lines.size(), 1);
  EXPECT_TRUE(lines[0].ends_with(
      R"(collection="shop" status=200 source="index" filter="name\n=$q" sort="-id")"))
      << lines[0];
  EXPECT_EQ(lines[0].find("secret"), std::string::npos);
}

}  // namespace
}  // namespace riffle::test
