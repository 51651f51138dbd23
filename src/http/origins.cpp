#include "http/origins.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "http/problem.h"
#include "model/text.h"

namespace riffle::http {
namespace {

// Any port will do, because a tunnel changes it.
bool names_loopback(std::string_view host) {
  const size_t before_port = host.find_last_not_of("0123456789");
  if (before_port != std::string_view::npos && host[before_port] == ':') {
    host = host.substr(0, before_port);
  }
  in_addr address{};
  if (inet_pton(AF_INET, std::string(host).c_str(), &address) == 1) {
    return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  return host == "[::1]" || equals_ignoring_ascii_case(host, "localhost");
}

bool is_origin(std::string_view text) {
  const size_t scheme_end = text.find("://");
  return scheme_end != std::string_view::npos &&
         text.find_first_of("/* ", scheme_end + 3) == std::string_view::npos;
}

}  // namespace

OriginPolicy::OriginPolicy(std::vector<std::string> cors_origins, bool has_keys)
    : cors_origins_(std::move(cors_origins)), has_keys_(has_keys) {
  for (const std::string& origin : cors_origins_) {
    if (origin == "*" && !has_keys) {
      throw Error(ErrorCode::invalid_setting,
                  "the CORS origin * needs API keys: without them, any web page could read and "
                  "change every record");
    }
    if (origin != "*" && !is_origin(origin)) {
      throw Error(ErrorCode::invalid_setting,
                  fmt::format("the CORS origin {} should look like https://shop.example, with no "
                              "path and no wildcard",
                              excerpt(origin)));
    }
  }
}

bool OriginPolicy::allows(const std::string& origin) const {
  return !origin.empty() &&
         std::any_of(cors_origins_.begin(), cors_origins_.end(), [&](const std::string& allowed) {
           return allowed == "*" || equals_ignoring_ascii_case(allowed, origin);
         });
}

void OriginPolicy::check_host(const Request& request) const {
  if (!has_keys_ && !request.host.empty() && !names_loopback(request.host)) {
    throw Problem(403, "forbidden",
                  fmt::format("without API keys, the Host must be localhost or a loopback "
                              "address, not {}",
                              excerpt(request.host)));
  }
}

void OriginPolicy::check_site(const Request& request) const {
  // Browsers send no Origin for a link or an image, but they do send Sec-Fetch-Site.
  const bool is_foreign = request.origin.empty() ? request.fetch_site.ends_with("-site")
                                                 : request.origin != "http://" + request.host;
  if (!has_keys_ && is_foreign && !allows(request.origin)) {
    throw Problem(403, "forbidden",
                  "without API keys, another site's page may use this service only if its Origin "
                  "is among the CORS origins");
  }
}

bool OriginPolicy::is_preflight(const Request& request) const {
  return allows(request.origin) && request.method == "OPTIONS";
}

void OriginPolicy::annotate(const Request& request, Response& response) const {
  if (!cors_origins_.empty()) {
    response.add_header("Vary", "Origin");
  }
  if (!allows(request.origin)) {
    return;
  }
  response.add_header("Access-Control-Allow-Origin", request.origin);
  if (is_preflight(request)) {
    response.add_header("Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE");
    response.add_header("Access-Control-Allow-Headers",
                        "Authorization, Content-Type, If-Match, If-None-Match");
    response.add_header("Access-Control-Max-Age", "3600");
  } else {
    response.add_header("Access-Control-Expose-Headers", "ETag, Link, Location, Retry-After");
  }
}

}  // namespace riffle::http
