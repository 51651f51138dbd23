#include <fmt/core.h>

#include <string>
#include <vector>

#include "http/handlers.h"
#include "http/problem.h"
#include "http/record_body.h"
#include "model/json.h"
#include "model/members.h"
#include "query/params.h"

namespace riffle::http {
namespace {

// Unlike put_many, put tells the id that Riffle gave the record.
Response post_one_record(const Exchange& exchange, std::string_view json) {
  try {
    const Record record = exchange.collection().put(json);
    if (record.is_stale) {
      return write_result_response({.stale = 1, .errors = {}});
    }
    Response response = write_result_response({.written = 1, .errors = {}});
    response.add_header("Location",
                        fmt::format("/v1/collections/{}/records/{}", percent_encoded(exchange.name),
                                    percent_encoded(record.id.text())));
    return response;
  } catch (const Error& error) {
    const ErrorCode code = error.code();
    if (code != ErrorCode::invalid_record && code != ErrorCode::limit_exceeded &&
        code != ErrorCode::forbidden) {
      throw;
    }
    return write_result_response({.written = 0, .errors = {{0, code, error.what()}}});
  }
}

bool is_number_or_string(const Json& value) {
  return value.kind == JsonKind::number || value.kind == JsonKind::string;
}

std::vector<Id> ids_of(const Members& request) {
  std::vector<Id> ids;
  for (const Json& id : request.array("ids")) {
    if (!is_number_or_string(id)) {
      request.refuse(*request.any("ids"), "an array of numbers or strings");
    }
    ids.emplace_back(id.text);
  }
  return ids;
}

}  // namespace

Response write_result_response(const WriteResult& result) {
  std::string errors;
  for (const Refusal& refusal : result.errors) {
    errors += fmt::format(R"({}{{"index":{},"code":"{}","cause":{}}})", errors.empty() ? "" : ",",
                          refusal.index, to_string(refusal.code), to_json_string(refusal.cause));
  }
  std::string members = fmt::format(R"({{"written":{},"stale":{},"errors":[{}]}})", result.written,
                                    result.stale, errors);
  if (result.errors.empty()) {
    return {.body = std::move(members)};
  }
  const Refusal& first = result.errors.front();
  const std::string detail =
      fmt::format("{} refused, {} written; at index {}: {}", result.errors.size(), result.written,
                  first.index, first.cause);
  return to_response(Problem(422, "invalid_record", detail), members);
}

Response delete_result_response(const WriteResult& result) {
  return {.body = fmt::format(R"({{"deleted":{},"stale":{}}})", result.written, result.stale)};
}

Response post_records(Exchange& exchange) {
  const std::vector<std::string> records = split_records(exchange.request.body);
  if (records.size() == 1) {
    return post_one_record(exchange, records.front());
  }
  return write_result_response(exchange.collection().put_many(records));
}

Response delete_records(Exchange& exchange) {
  JsonParser parser;
  const Members request(parser.parse(exchange.request.body, ErrorCode::invalid_request), "a delete",
                        {"ids", "version", "filter", "params"}, ErrorCode::invalid_request);
  const std::optional<std::string_view> filter = request.string("filter");
  if (filter.has_value() == (request.any("ids") != nullptr)) {
    throw Error(ErrorCode::invalid_request, R"(a delete needs either "ids" or a "filter")");
  }
  const Collection collection = exchange.collection();
  if (const Json* version = request.any("version")) {
    if (filter || !is_number_or_string(*version)) {
      request.refuse(*version, R"(a number or a string, and go with "ids")");
    }
    return delete_result_response(collection.remove_as_of(ids_of(request), version->text));
  }
  const uint64_t deleted = filter ? collection.remove_matching(*filter, read_params(request))
                                  : collection.remove_many(ids_of(request));
  return {.body = fmt::format(R"({{"deleted":{}}})", deleted)};
}

}  // namespace riffle::http
