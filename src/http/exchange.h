#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "http/message.h"
#include "http/metrics.h"
#include "http/server.h"
#include "http/url.h"
#include "riffle/client.h"

namespace riffle::http {

struct Route;

// One request, and what has been learnt of it.
struct Exchange {
  const Client& client;
  const Metrics& metrics;
  const Request& request;
  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
  const Route* route = nullptr;
  const ApiKey* key = nullptr;  // Null on a route that needs none.
  std::string name{};           // Of the collection or feed in the path.
  std::string id{};

  // A route that runs a query leaves these for the metrics and the slow-query log.
  std::optional<Query> query{};
  std::string source{};

  // The only way by which routes reach records, so that a key's filter binds them all.
  Collection collection() const {
    Collection whole = client.collection(name);
    return key->filter.empty() ? whole : whole.restricted_to(key->filter);
  }

  UrlParameters parameters() const { return parse_url_parameters(request.query()); }
};

}  // namespace riffle::http
