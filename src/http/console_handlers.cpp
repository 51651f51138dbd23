#include <algorithm>
#include <string>
#include <string_view>

#include "console_files.h"
#include "http/handlers.h"
#include "http/routes.h"
#include "openapi.json.h"

namespace riffle::http {
namespace {

// The console loads nothing from elsewhere, and cannot turn a string into markup or code.
constexpr std::string_view kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

std::string_view media_type_of(std::string_view name) {
  if (name.ends_with(".html")) {
    return "text/html; charset=utf-8";
  }
  if (name.ends_with(".css")) {
    return "text/css; charset=utf-8";
  }
  if (name.ends_with(".svg")) {
    return "image/svg+xml";
  }
  return "text/javascript; charset=utf-8";
}

}  // namespace

Response serve_console(Exchange& exchange) {
  const std::string name = exchange.name.empty() ? "index.html" : exchange.name;
  const auto* file = std::ranges::find(embedded::kConsoleFiles, name, &embedded::File::name);
  if (file == std::end(embedded::kConsoleFiles)) {
    throw unknown_route(exchange.request);
  }
  Response response{.content_type = media_type_of(name), .body = std::string(file->text)};
  response.add_header("Content-Security-Policy", kContentSecurityPolicy);
  response.add_header("X-Content-Type-Options", "nosniff");
  response.add_header("Referrer-Policy", "same-origin");
  response.add_header("Cache-Control", "no-cache");
  return response;
}

Response serve_openapi(Exchange& /*exchange*/) {
  return {.body = std::string(embedded::openapi_json)};
}

}  // namespace riffle::http
