#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "riffle/client.h"

namespace riffle::http {

enum class Role { read, write, admin };

struct ApiKey {
  std::string key;
  Role role = Role::read;
  std::vector<std::string> collections;  // Empty: all collections and feeds.
  std::string filter;                    // Empty: all records.
};

struct ServerOptions {
  std::string listen = "127.0.0.1:7380";  // Port 0 picks a free one.
  std::vector<ApiKey> keys;
  std::vector<std::string> cors_origins;

  // How long a client may stall while it sends a request or reads a response.
  std::chrono::milliseconds request_timeout = std::chrono::seconds(30);
  std::chrono::milliseconds slow_query = std::chrono::milliseconds(500);
  unsigned max_pending_requests = 2048;  // Beyond these, a quick 503.

  // Gets a line for each slow query and each internal error, from any thread.
  std::function<void(const std::string&)> log;
};

// The HTTP service.
class Server {
 public:
  // Listens and serves on its own threads. Throws `invalid_setting`.
  Server(Client client, const ServerOptions& options);

  // Stops accepting, and lets the requests under way finish.
  ~Server();

  uint16_t port() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace riffle::http
