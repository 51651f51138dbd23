#include "support/sentinel.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace riffle::test {
namespace {

// Of a flattened list of names and values.
std::string value_in(const std::vector<std::string>& words, std::string_view name) {
  const auto found = std::find(words.begin(), words.end(), name);
  return found == words.end() ? "" : found[1];
}

}  // namespace

RedisSentinel::RedisSentinel(std::string_view configuration)
    : servers_{RedisServer(), RedisServer()} {
  servers_[1].command({"REPLICAOF", "127.0.0.1", std::to_string(servers_[0].port())});
  sentinel_.emplace(std::vector<std::string>{"--sentinel"},
                    fmt::format("sentinel monitor main 127.0.0.1 {} 1\n"
                                "sentinel down-after-milliseconds main 1000\n"
                                "sentinel failover-timeout main 1000\n{}",
                                servers_[0].port(), configuration));
  // Its usual pace would make each failover take ten seconds or more.
  sentinel_->command({"SENTINEL", "DEBUG", "INFO-PERIOD", "100", "PING-PERIOD", "100",
                      "PUBLISH-PERIOD", "100", "TILT-TRIGGER", "60000"});
  await_replica();
}

std::string RedisSentinel::url() const {
  return fmt::format("redis+sentinel://{}127.0.0.1:{}/main", kAccountLogin, sentinel_->port());
}

RedisServer& RedisSentinel::master() {
  const std::string port = sentinel_->command({"SENTINEL", "GET-MASTER-ADDR-BY-NAME", "main"})[1];
  return servers_[port == std::to_string(servers_[0].port()) ? 0 : 1];
}

RedisServer& RedisSentinel::replica() {
  return servers_[&master() == servers_.data() ? 1 : 0];
}

void RedisSentinel::fail_over() {
  const RedisServer& successor = replica();
  wait_until("the Sentinel has promoted the replica", [&] {
    const std::vector<std::string> state = sentinel_->command({"SENTINEL", "MASTER", "main"});
    if (&master() == &successor) {
      return true;
    }
    if (value_in(state, "flags") == "master") {
      sentinel_->command({"SENTINEL", "FAILOVER", "main"});
    }
    return false;
  });
}

void RedisSentinel::await_replica() {
  wait_until("the Sentinel sees a replica in step", [&] {
    const std::vector<std::string> state = sentinel_->command({"SENTINEL", "REPLICAS", "main"});
    return value_in(state, "flags") == "slave" && value_in(state, "master-link-status") == "ok" &&
           value_in(state, "master-port") == std::to_string(master().port()) &&
           replica().info("master_link_status") == "up";
  });
}

}  // namespace riffle::test
