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

Response write_result_response(const WriteResult& result) {
  std::string errors;
  for (const Refusal& refusal : result.errors) {
    errors += fmt::format(R"({}{{"index":{},"code":"{}","cause":{}}})", errors.empty() ? "" : ",",
                          refusal.index, to_string(refusal.code), to_json_string(refusal.cause));
  }
  std::string members = fmt::format(R"({{"written":{},"errors":[{}]}})", result.written, errors);
  if (result.errors.empty()) return {.body = std::move(members)};
  const Refusal& first = result.errors.front();
  const std::string detail =
      fmt::format("{} refused, {} written; at index {}: {}", result.errors.size(), result.written,
                  first.index, first.cause);
  return to_response(Problem(422, "invalid_record", detail), members);
}

// Unlike put_many, put tells the id that Riffle gave the record.
Response post_one_record(const Exchange& exchange, std::string_view json) {
  try {
    const Record record = exchange.collection().put(json);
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

uint64_t delete_as_asked(const Collection& collection, std::string_view body) {
  JsonParser parser;
  const Members request(parser.parse(body, ErrorCode::invalid_request), "a delete",
                        {"ids", "filter", "params"}, ErrorCode::invalid_request);
  const std::optional<std::string_view> filter = request.string("filter");
  const Json* id_list = request.any("ids");
  if (filter.has_value() == (id_list != nullptr)) {
    throw Error(ErrorCode::invalid_request, R"(a delete needs either "ids" or a "filter")");
  }
  if (filter) return collection.remove_matching(*filter, read_params(request));
  std::vector<Id> ids;
  for (const Json& id : request.array("ids")) {
    if (id.kind != JsonKind::number && id.kind != JsonKind::string) {
      request.refuse(*id_list, "an array of numbers or strings");
    }
    ids.emplace_back(id.text);
  }
  return collection.remove_many(ids);
}

}  // namespace

Response post_records(Exchange& exchange) {
  const std::vector<std::string> records = split_records(exchange.request.body);
  if (records.size() == 1) return post_one_record(exchange, records.front());
  return write_result_response(exchange.collection().put_many(records));
}

Response delete_records(Exchange& exchange) {
  const uint64_t deleted = delete_as_asked(exchange.collection(), exchange.request.body);
  return {.body = fmt::format(R"({{"deleted":{}}})", deleted)};
}

}  // namespace riffle::http
