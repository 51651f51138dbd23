#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "support/redis_server.h"

namespace riffle::test {

// A real master, its replica, and one Sentinel that watches them under the name "main".
class RedisSentinel {
 public:
  // `configuration` is the Sentinel's.
  explicit RedisSentinel(std::string_view configuration = {});

  std::string url() const;
  RedisServer& sentinel() { return *sentinel_; }

  // As the Sentinel has it.
  RedisServer& master();
  RedisServer& replica();

  // Has the Sentinel promote the replica, and waits until it names it. The old master stays up.
  void fail_over();

  // Waits until the replica follows the master, and the Sentinel knows that it does.
  void await_replica();

 private:
  std::array<RedisServer, 2> servers_;
  std::optional<RedisServer> sentinel_;
};

}  // namespace riffle::test
