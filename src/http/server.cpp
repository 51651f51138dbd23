#include "http/server.h"

#include <unistd.h>

#include <utility>

#include "http/service.h"
#include "http/socket.h"
#include "http/transport.h"

namespace riffle::http {
namespace {

// Clients must not take the descriptors that are needed to reach Redis.
size_t connection_limit() {
  return static_cast<size_t>(::sysconf(_SC_OPEN_MAX)) / 4 * 3;
}

}  // namespace

class Server::State {
 public:
  State(Client client, const ServerOptions& options)
      : service(std::move(client), options),
        transport(Listener(options.listen, /*loopback_only=*/options.keys.empty()), service,
                  {.timeout = options.request_timeout,
                   .blocked_calls = options.max_pending_requests,
                   .connections = connection_limit()}) {}

  Service service;
  Transport transport;
};

Server::Server(Client client, const ServerOptions& options)
    : state_(std::make_unique<State>(std::move(client), options)) {}

Server::~Server() = default;

uint16_t Server::port() const {
  return state_->transport.port();
}

}  // namespace riffle::http
