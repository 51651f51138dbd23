#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/loopback.h"
#include "support/scratch_folder.h"

namespace riffle::test {

class ChildProcess;

// All that Riffle's account may do, as docs/production.md gives it.
inline constexpr std::string_view kAccountRules =
    "~riffle* +eval +evalsha +multi +exec +info +time +exists +unlink +pexpire +get +mget +set "
    "+hget +hmget +hgetall +hexists +hlen +hscan +hset +hdel +hincrby "
    "+zadd +zrem +zremrangebyscore +zpopmin +zcard +zrange +zlexcount "
    "+zrangebylex +zrevrangebylex "
    "+xadd +xlen +xrange +xrevrange +cluster|slots +asking +select +wait +scan";

// That account, as it stands in a URL.
inline constexpr std::string_view kAccountLogin = "riffle:test-password@";

// A real redis-server on a free loopback port, for as long as this lives. RIFFLE_TEST_REDIS_SERVER
// names another program to run, such as valkey-server.
class RedisServer {
 public:
  // Each argument is one word of the command line. In them, {port} stands for the port.
  // `configuration` is added to the server's configuration file.
  explicit RedisServer(std::vector<std::string> arguments = {},
                       std::string_view configuration = {});
  ~RedisServer();

  uint16_t port() const { return port_; }

  // With the restricted account. A URL without one gives the default account, which may do
  // anything.
  std::string url() const { return url_at(port_); }

  // The same for a proxy in front of it.
  static std::string url_at(uint16_t port);

  // Holds its dump.rdb, and its Unix socket, redis.sock.
  const std::filesystem::path& folder() const { return folder_.path(); }

  // Runs one command as the administrator. Arrays come flattened, and nil as "". Throws on an
  // error.
  std::vector<std::string> command(const std::vector<std::string>& words) const;

  // One field of INFO, or "" if there is none.
  std::string info(std::string_view field) const;

  // Ends it with SIGKILL, and starts it again on the same port and folder.
  void kill();
  void start(const std::vector<std::string>& more_arguments = {});

  void signal(int number) const;

 private:
  bool try_start(const std::vector<std::string>& more_arguments);

  ScratchFolder folder_;
  std::vector<std::string> arguments_;
  uint16_t port_ = 0;
  std::unique_ptr<ChildProcess> process_;
};

// One server for the whole test program, started when first asked for. Keep tests apart by prefix.
RedisServer& shared_redis();

// A key prefix that no other test has.
std::string unique_prefix();

// Throws, naming `what`, if the condition does not hold within a minute.
void wait_until(std::string_view what, const std::function<bool()>& condition);

}  // namespace riffle::test
