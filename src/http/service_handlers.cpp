#include "http/handlers.h"
#include "http/problem.h"

namespace riffle::http {

Response report_health(Exchange& /*exchange*/) {
  return {.body = R"({"status":"alive"})"};
}

Response report_readiness(Exchange& exchange) {
  if (!exchange.client.ready()) {
    throw Problem(503, "not_ready", "a local index is still loading");
  }
  return {.body = R"({"status":"ready"})"};
}

Response report_metrics(Exchange& exchange) {
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .body = exchange.metrics.render(exchange.client.stats())};
}

}  // namespace riffle::http
