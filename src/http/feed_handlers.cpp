#include <fmt/core.h>

#include <optional>
#include <string>

#include "http/handlers.h"
#include "http/url_query.h"
#include "model/text.h"
#include "model/value.h"

namespace riffle::http {
namespace {

std::optional<uint64_t> take_cap(UrlParameters& parameters) {
  const std::optional<std::string> text = take(parameters, "cap");
  if (!text) {
    return std::nullopt;
  }
  const std::optional<int64_t> cap = parse_integer(*text);
  if (!cap || *cap < 1) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("cap must be a whole number from 1, not {}", excerpt(*text)));
  }
  return *cap;
}

}  // namespace

Response append_to_feed(Exchange& exchange) {
  UrlParameters parameters = exchange.parameters();
  const std::optional<uint64_t> cap = take_cap(parameters);
  refuse_remaining(parameters);
  exchange.client.feed(exchange.name).append(exchange.request.body, cap);
  return {.body = R"({"written":1})"};
}

Response read_feed(Exchange& exchange) {
  const UrlParameters parameters = exchange.parameters();
  const Page page = exchange.client.feed(exchange.name).query(query_from_url(parameters));
  Response response{.body = to_json(page)};
  const std::string path = "/v1/feeds/" + percent_encoded(exchange.name);
  response.add_header("Link", page_links(path, parameters, page));
  return response;
}

Response drop_feed(Exchange& exchange) {
  exchange.client.feed(exchange.name).drop();
  return {.status = 204};
}

}  // namespace riffle::http
