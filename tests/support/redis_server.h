#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace riffle::test {

// A real redis-server on a free loopback port, for as long as this lives. RIFFLE_TEST_REDIS_SERVER
// names another program to run, such as valkey-server.
class RedisServer {
 public:
  explicit RedisServer(std::vector<std::string> arguments = {});
  ~RedisServer();

  uint16_t port() const;
  std::string url() const;

  // Runs one command as the administrator. Arrays come flattened, and nil as "". Throws on an error.
  std::vector<std::string> command(const std::vector<std::string>& words) const;
};

// One server for the whole test program, started when first asked for. Keep tests apart by prefix.
RedisServer& shared_redis();

// A key prefix that no other test has.
std::string unique_prefix();

}  // namespace riffle::test
