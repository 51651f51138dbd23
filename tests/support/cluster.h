#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/redis_server.h"

namespace riffle::test {

// A real Redis Cluster of three masters, which share the slots evenly at first.
class RedisCluster {
 public:
  // With replicas, a master that is silent for a second is replaced.
  explicit RedisCluster(bool with_replicas = false, const std::vector<std::string>& arguments = {});

  std::string url() const { return nodes_.front().url(); }
  std::deque<RedisServer>& nodes() { return nodes_; }

  // These need every node to be running.
  RedisServer& master_of(const std::string& key);
  RedisServer& replica_of(const RedisServer& master);
  RedisServer& master_other_than(const RedisServer& master);

  // Moves the slot of `key` one key at a time. `midway` is called before each key, and once after
  // the last while the slot has yet to change hands.
  void move_slot(
      const std::string& key, RedisServer& target, const std::function<void()>& midway = [] {});

  // Waits until the nodes agree on who serves what, and each replica follows its master.
  void await_agreement();

 private:
  std::deque<RedisServer> nodes_;
};

}  // namespace riffle::test
