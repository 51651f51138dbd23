#include "http/server.h"

#include <utility>

#include "http/service.h"
#include "http/socket.h"
#include "http/transport.h"

namespace riffle::http {

class Server::State {
 public:
  State(Client client, const ServerOptions& options)
      : service(std::move(client), options),
        transport(Listener(options.listen, /*loopback_only=*/options.keys.empty()), service,
                  options.request_timeout, options.max_pending_requests) {}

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
