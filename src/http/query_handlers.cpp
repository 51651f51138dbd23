#include <string>
#include <utility>

#include "http/handlers.h"
#include "http/url_query.h"

namespace riffle::http {
namespace {

Page run_query(Exchange& exchange, Query query) {
  Page page = exchange.collection().query(exchange.query.emplace(std::move(query)));
  exchange.source = page.source;
  return page;
}

}  // namespace

Response query_by_body(Exchange& exchange) {
  const std::string& body = exchange.request.body;
  return {.body = to_json(run_query(exchange, body.empty() ? Query() : parse_query(body)))};
}

Response query_by_url(Exchange& exchange) {
  const UrlParameters parameters = exchange.parameters();
  const Page page = run_query(exchange, query_from_url(parameters));
  Response response{.body = to_json(page)};
  const std::string path = "/v1/collections/" + percent_encoded(exchange.name) + "/records";
  response.add_header("Link", page_links(path, parameters, page));
  return response;
}

}  // namespace riffle::http
