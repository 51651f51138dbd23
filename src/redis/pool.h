#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "redis/connection.h"

namespace riffle::redis {

// Idle connections, by server, that share a login. Thread-safe. It never makes a caller wait for
// another: where it has no connection it opens one.
class Pool {
 public:
  // `tls` may be null, and must outlive the pool.
  Pool(Login login, const Tls* tls) : login_(std::move(login)), tls_(tls) {}

  // The server may have hung up on it while it was idle.
  std::unique_ptr<Connection> take(const Address& address, const Patience& patience);

  // The same, at the cost of a system call to see that the server has not.
  std::unique_ptr<Connection> take_open(const Address& address, const Patience& patience);

  // No reply may be outstanding.
  void give_back(std::unique_ptr<Connection> connection);

  // Closes the idle connections to a server.
  void forget(const Address& address);

 private:
  std::unique_ptr<Connection> take_idle(const Address& address);

  const Login login_;
  const Tls* const tls_;
  std::mutex mutex_;
  std::map<Address, std::vector<std::unique_ptr<Connection>>> idle_;
};

}  // namespace riffle::redis
