#include "http/routes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "http/handlers.h"
#include "http/keys.h"
#include "http/problem.h"
#include "model/text.h"

namespace riffle::http {
namespace {

constexpr std::string_view kCollectionPath = "/v1/collections/{name}";
constexpr std::string_view kRecordsPath = "/v1/collections/{name}/records";
constexpr std::string_view kRecordPath = "/v1/collections/{name}/records/{id}";
constexpr std::string_view kIncrementPath = "/v1/collections/{name}/records/{id}/increment";
constexpr std::string_view kFeedPath = "/v1/feeds/{name}";

// Above any record, schema or query within its own limits, and small enough to parse at once.
constexpr size_t kMaxDocumentBytes = size_t{4} << 20;

constexpr Input kNothing;
constexpr Input kUrl{.has_url_parameters = true};
constexpr Input kDocument{.max_body_bytes = kMaxDocumentBytes};
constexpr Input kDocumentAndUrl{.max_body_bytes = kMaxDocumentBytes, .has_url_parameters = true};
constexpr Input kRecords{.max_body_bytes = kMaxBodyBytes};
constexpr Input kFile{.max_body_bytes = kMaxBodyBytes, .has_url_parameters = true};

constexpr auto kRoutes = std::to_array<Route>({
    {"POST", "/v1/collections/{name}/query", query_by_body, kDocument, Role::read},
    {"GET", kRecordsPath, query_by_url, kUrl, Role::read},
    {"GET", "/v1/collections/{name}/export", export_records, kUrl, Role::read},

    {"GET", kRecordPath, get_record, kNothing, Role::read},
    {"PUT", kRecordPath, put_record, kDocument, Role::write},
    {"PATCH", kRecordPath, patch_record, kDocument, Role::write},
    {"DELETE", kRecordPath, delete_record, kUrl, Role::write},
    {"POST", kIncrementPath, increment_record, kDocument, Role::write},

    {"POST", kRecordsPath, post_records, kRecords, Role::write},
    {"POST", "/v1/collections/{name}/delete", delete_records, kDocument, Role::write},

    {"GET", "/v1/collections", list_collections, kNothing, Role::read, Reach::names},
    {"GET", kCollectionPath, describe_collection, kNothing, Role::read},
    {"PUT", kCollectionPath, put_collection, kDocument, Role::admin, Reach::whole},
    {"DELETE", kCollectionPath, drop_collection, kNothing, Role::admin, Reach::whole},
    {"POST", "/v1/collections/{name}/import", import_file, kFile, Role::admin, Reach::whole},

    {"GET", kFeedPath, read_feed, kUrl, Role::read, Reach::whole},
    {"POST", kFeedPath, append_to_feed, kDocumentAndUrl, Role::write, Reach::whole},
    {"DELETE", kFeedPath, drop_feed, kNothing, Role::admin, Reach::whole},

    {"GET", "/health", report_health},
    {"GET", "/ready", report_readiness},
    {"GET", "/metrics", report_metrics, kNothing, Role::read, Reach::everything},
    {"GET", "/openapi.json", serve_openapi},
    {"GET", "/", serve_console},
    {"GET", "/console/{name}", serve_console},
});

// Still percent-encoded, so that an id may hold a slash.
struct PathValues {
  std::string_view name;
  std::string_view id;
};

// Removes the first segment, with the slash before it.
std::string_view take_segment(std::string_view& path) {
  const std::string_view segment = path.substr(0, path.find('/', 1));
  path.remove_prefix(segment.size());
  return segment;
}

std::optional<PathValues> match_path(std::string_view pattern, std::string_view path) {
  PathValues values;
  while (!pattern.empty() && !path.empty()) {
    const std::string_view expected = take_segment(pattern);
    const std::string_view segment = take_segment(path);
    if (expected.ends_with('}') && segment.size() > 1) {
      (expected == "/{id}" ? values.id : values.name) = segment.substr(1);
    } else if (segment != expected) {
      return std::nullopt;
    }
  }
  return pattern.empty() && path.empty() ? std::optional(values) : std::nullopt;
}

}  // namespace

std::span<const Route> all_routes() {
  return kRoutes;
}

void find_route(Exchange& exchange) {
  std::string_view method = exchange.request.method;
  if (method == "HEAD") {
    method = "GET";
  }
  for (const Route& route : kRoutes) {
    if (route.method != method) {
      continue;
    }
    if (const std::optional<PathValues> values = match_path(route.path, exchange.request.path())) {
      exchange.route = &route;
      exchange.name = percent_decoded(values->name);
      exchange.id = percent_decoded(values->id);
      return;
    }
  }
}

Problem unknown_route(const Request& request) {
  return {
      404, "unknown_route",
      fmt::format("no route has the path {}; /openapi.json lists them", excerpt(request.path()))};
}

Response explain_no_route(const Request& request) {
  std::string allowed;
  for (const Route& route : kRoutes) {
    if (match_path(route.path, request.path())) {
      allowed.append(allowed.empty() ? "" : ", ").append(route.method);
      allowed.append(route.method == "GET" ? ", HEAD" : "");
    }
  }
  if (allowed.empty()) {
    return to_response(unknown_route(request));
  }
  Response response = to_response(
      Problem(405, "method_not_allowed", fmt::format("this path takes only {}", allowed)));
  response.add_header("Allow", allowed);
  return response;
}

void authorize(const ApiKey& key, const Route& route, std::string_view name) {
  const auto forbidden = [](const std::string& why) { return Problem(403, "forbidden", why); };
  if (key.role < route.role) {
    throw forbidden(fmt::format("this needs a key with the role {}",
                                route.role == Role::admin ? "admin" : "write or admin"));
  }
  if (route.reach >= Reach::whole && !key.filter.empty()) {
    throw forbidden("this needs a key without a filter");
  }
  if (route.reach == Reach::everything && !key.collections.empty()) {
    throw forbidden("this needs a key for all collections");
  }
  if (route.reach != Reach::names && !covers(key, name)) {
    throw forbidden(fmt::format("this key is not for {}", excerpt(name)));
  }
}

}  // namespace riffle::http
