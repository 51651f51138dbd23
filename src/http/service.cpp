#include "http/service.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "http/handlers.h"
#include "http/problem.h"
#include "model/json.h"
#include "model/text.h"

namespace riffle::http {
namespace {

// Counts one request for as long as it lives.
class PendingRequest {
 public:
  PendingRequest(std::atomic<unsigned>& count, unsigned limit) : count_(count) {
    if (++count_ > limit) {
      --count_;
      throw Problem(503, "overloaded",
                    fmt::format("the limit of {} requests under way is reached", limit));
    }
  }
  PendingRequest(const PendingRequest&) = delete;
  ~PendingRequest() { --count_; }

 private:
  std::atomic<unsigned>& count_;
};

// A line of the log holds this much of a filter or a sort.
std::string for_log(std::string_view text) {
  size_t size = std::min<size_t>(text.size(), 1000);
  while (size < text.size() && is_continuation_byte(text[size])) {
    ++size;
  }
  return to_json_string(text.substr(0, size));
}

}  // namespace

Service::Service(Client client, ServerOptions options)
    : client_(std::move(client)),
      options_(std::move(options)),
      keyring_(options_.keys),
      origins_(options_.cors_origins, !keyring_.is_empty()) {}

Admission Service::admit(const Request& head) {
  Exchange exchange{client_, metrics_, head};
  try {
    if (!find_and_check_route(exchange)) {
      return {.refusal = finish(exchange, answer_without_route(head))};
    }
    return {.max_body_bytes = exchange.route->input.max_body_bytes};
  } catch (const std::exception&) {
    return {.refusal = finish(exchange, describe_failure())};
  }
}

Response Service::respond(const Request& request) {
  Exchange exchange{client_, metrics_, request};
  try {
    return finish(exchange,
                  find_and_check_route(exchange) ? run(exchange) : answer_without_route(request));
  } catch (const std::exception&) {
    return finish(exchange, describe_failure());
  }
}

// Returns whether there is a route. Throws if the request may not go on.
bool Service::find_and_check_route(Exchange& exchange) const {
  const Request& request = exchange.request;
  find_route(exchange);
  const Route* route = exchange.route;
  const bool needs_key = route != nullptr && route->role;
  origins_.check_host(request);
  // A link from another site may open the console, which holds no data.
  if (needs_key || !request.origin.empty()) {
    origins_.check_site(request);
  }
  if (needs_key) {
    exchange.key = &keyring_.authenticate(request.authorization);
    authorize(*exchange.key, *route, exchange.name);
  }
  // Ignoring one could turn `DELETE ...?filter=` into the loss of a whole collection.
  if (needs_key && !route->input.has_url_parameters) {
    refuse_remaining(exchange.parameters());
  }
  return route != nullptr;
}

Response Service::answer_without_route(const Request& request) const {
  return origins_.is_preflight(request) ? Response{.status = 204} : explain_no_route(request);
}

Response Service::run(Exchange& exchange) {
  const Route& route = *exchange.route;
  if (exchange.request.body.size() > route.input.max_body_bytes) {
    throw body_too_large(route.input.max_body_bytes);
  }
  // These never wait, and matter most when the service is full.
  if (route.handle == report_health || route.handle == report_metrics) {
    return route.handle(exchange);
  }
  const PendingRequest pending(pending_requests_, options_.max_pending_requests);
  Response response = route.handle(exchange);
  if (response.more) {
    response.more = [this, more = std::move(response.more)] {
      try {
        return more();
      } catch (const std::exception& error) {
        log(fmt::format("a transfer was aborted: {}", error.what()));
        throw;
      }
    };
  }
  return response;
}

// For the exception being handled.
Response Service::describe_failure() const {
  try {
    throw;
  } catch (const Problem& problem) {
    return to_response(problem);
  } catch (const Error& error) {
    Response response = to_response(error);
    if (response.status == 500) {
      log(fmt::format("{}: {}", to_string(error.code()), error.what()));
    }
    return response;
  } catch (const std::exception& error) {
    log(fmt::format("internal: {}", error.what()));
    return to_response(Problem(500, "internal", "the service failed; its log says why"));
  }
}

Response Service::finish(const Exchange& exchange, Response response) {
  origins_.annotate(exchange.request, response);
  const Route* route = exchange.route;
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - exchange.began;
  metrics_.observe({.method = route != nullptr ? route->method : "",
                    .route = route != nullptr ? route->path : "",
                    .source = exchange.source,
                    .status = response.status,
                    .time = time});
  // Params hold what users typed, so the log gets the filter without them.
  if (exchange.query && time >= options_.slow_query) {
    log(fmt::format("slow query: ms={:.1f} collection={} status={} source={} filter={} sort={}",
                    time.count() * 1000, for_log(exchange.name), response.status,
                    for_log(exchange.source), for_log(exchange.query->filter),
                    for_log(exchange.query->sort)));
  }
  return response;
}

void Service::log(const std::string& line) const {
  if (options_.log) {
    options_.log(line);
  }
}

}  // namespace riffle::http
