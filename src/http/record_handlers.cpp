#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "http/handlers.h"
#include "http/problem.h"
#include "model/text.h"

namespace riffle::http {
namespace {

// The versions in a list of entity tags. A weak one keeps its W/, and so equals no version.
std::vector<std::string> versions_in(const std::string& header) {
  std::vector<std::string> versions = absl::StrSplit(header, ',');
  for (std::string& version : versions) {
    std::erase_if(version, [](char byte) { return byte == '"' || byte == ' ' || byte == '\t'; });
  }
  return versions;
}

bool lists(const std::string& header, const std::string& version) {
  const std::vector<std::string> versions = versions_in(header);
  return header == "*" || std::find(versions.begin(), versions.end(), version) != versions.end();
}

Precondition precondition_of(const Exchange& exchange) {
  const Request& request = exchange.request;
  if (!request.if_none_match.empty()) {
    if (request.if_none_match != "*" || !request.if_match.empty()) {
      throw Error(ErrorCode::invalid_request,
                  "on a write, If-None-Match must be *, and cannot go with If-Match");
    }
    return {.exists = false};
  }
  if (request.if_match.empty()) {
    return {};
  }
  if (request.if_match == "*") {
    return {.exists = true};
  }
  // A write takes one version. Of several, only the current one can still succeed.
  const std::vector<std::string> versions = versions_in(request.if_match);
  if (versions.size() > 1) {
    const std::optional<Record> current = exchange.collection().get(exchange.id);
    if (current && lists(request.if_match, current->version)) {
      return {.version = current->version};
    }
  }
  return {.version = versions.front()};
}

Error no_such_record(const Exchange& exchange) {
  return {ErrorCode::unknown_record, fmt::format("no record has the id {}", excerpt(exchange.id))};
}

Response record_response(Record record) {
  Response response{.body = std::move(record.json)};
  response.add_header("ETag", '"' + record.version + '"');
  return response;
}

using RecordWrite = Record (Collection::*)(const Id&, std::string_view, const Precondition&) const;

Response write_record(const Exchange& exchange, RecordWrite write) {
  const Collection collection = exchange.collection();
  try {
    Record record =
        (collection.*write)(exchange.id, exchange.request.body, precondition_of(exchange));
    if (record.is_stale) {
      return write_result_response({.stale = 1, .errors = {}});
    }
    return record_response(std::move(record));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::limit_exceeded) {
      throw;
    }
    throw Problem(413, "limit_exceeded", error.what());
  }
}

}  // namespace

Response get_record(Exchange& exchange) {
  std::optional<Record> record = exchange.collection().get(exchange.id);
  if (!record) {
    throw no_such_record(exchange);
  }
  const Request& request = exchange.request;
  if (!request.if_match.empty() && !lists(request.if_match, record->version)) {
    throw Error(ErrorCode::precondition_failed, "the record is at another version");
  }
  const bool is_unchanged = lists(request.if_none_match, record->version) ||
                            lists(request.if_none_match, "W/" + record->version);
  Response response = record_response(std::move(*record));
  if (is_unchanged) {
    response.status = 304;
    response.body.clear();
  }
  return response;
}

Response put_record(Exchange& exchange) {
  return write_record(exchange, &Collection::put_at);
}

Response patch_record(Exchange& exchange) {
  return write_record(exchange, &Collection::patch);
}

Response increment_record(Exchange& exchange) {
  return write_record(exchange, &Collection::increment);
}

Response delete_record(Exchange& exchange) {
  UrlParameters parameters = exchange.parameters();
  const std::optional<std::string> version = take(parameters, "version");
  refuse_remaining(parameters);
  if (version) {
    const Id id = exchange.id;
    return delete_result_response(
        exchange.collection().remove_as_of({&id, 1}, *version, precondition_of(exchange)));
  }
  if (!exchange.collection().remove(exchange.id, precondition_of(exchange))) {
    throw no_such_record(exchange);
  }
  return {.status = 204};
}

}  // namespace riffle::http
