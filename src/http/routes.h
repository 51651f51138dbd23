#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "http/exchange.h"
#include "http/message.h"
#include "http/problem.h"
#include "http/server.h"

namespace riffle::http {

// What a route touches, which decides the keys that may use it.
enum class Reach {
  names,       // Any key: the route shows each key only its own.
  records,     // A key that covers the name. Its filter binds the route.
  whole,       // A key that covers the name and has no filter, which could not bind the route.
  everything,  // A key with neither collections nor a filter.
};

// What a route takes besides its path.
struct Input {
  size_t max_body_bytes = 0;
  bool has_url_parameters = false;
};

struct Route {
  std::string_view method;
  std::string_view path;  // With {name} and {id} for whole segments.
  Response (*handle)(Exchange&);
  Input input{};
  std::optional<Role> role{};  // Nothing: no key is needed.
  Reach reach = Reach::records;
};

std::span<const Route> all_routes();

// Fills in the exchange's route, name and id, if a route fits. HEAD takes GET's.
void find_route(Exchange& exchange);

Problem unknown_route(const Request& request);

// For a request that has no route: a 404, or a 405 with the methods that its path has.
Response explain_no_route(const Request& request);

// Throws a 403 unless `key` may use `route` on the collection or feed `name`.
void authorize(const ApiKey& key, const Route& route, std::string_view name);

}  // namespace riffle::http
