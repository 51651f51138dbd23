#pragma once

#include <atomic>
#include <string>

#include "http/exchange.h"
#include "http/keys.h"
#include "http/message.h"
#include "http/metrics.h"
#include "http/origins.h"
#include "http/routes.h"
#include "http/server.h"
#include "riffle/client.h"

namespace riffle::http {

// What every request goes through on its way to a route and back: the checks of its origin and its
// key, the limit on requests under way, the metrics and the log.
class Service : public Handler {
 public:
  // Throws `invalid_setting`.
  Service(Client client, ServerOptions options);

  Admission admit(const Request& head) override;
  Response respond(const Request& request) override;

 private:
  bool find_and_check_route(Exchange& exchange) const;
  Response answer_without_route(const Request& request) const;
  Response run(Exchange& exchange);
  Response describe_failure() const;
  Response finish(const Exchange& exchange, Response response);
  void log(const std::string& line) const;

  const Client client_;
  const ServerOptions options_;
  const Keyring keyring_;
  const OriginPolicy origins_;
  Metrics metrics_;
  std::atomic<unsigned> pending_requests_ = 0;
};

}  // namespace riffle::http
