#include "http/problem.h"

#include <fmt/core.h>

#include "http/wire.h"
#include "model/json.h"

namespace riffle::http {
namespace {

int status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_request:
    case ErrorCode::invalid_filter:
    case ErrorCode::invalid_cursor:
    case ErrorCode::invalid_schema:
    case ErrorCode::limit_exceeded:
      return 400;
    case ErrorCode::forbidden:
      return 403;
    case ErrorCode::unknown_collection:
    case ErrorCode::unknown_record:
      return 404;
    case ErrorCode::conflict:
      return 409;
    case ErrorCode::precondition_failed:
      return 412;
    case ErrorCode::invalid_record:
      return 422;
    case ErrorCode::unavailable:
    case ErrorCode::outcome_unknown:
    case ErrorCode::redis_full:
    case ErrorCode::unsafe_redis:
      return 503;
    case ErrorCode::invalid_setting:
    case ErrorCode::data_loss:
    case ErrorCode::unsupported_format:
    case ErrorCode::internal:
      break;
  }
  return 500;
}

}  // namespace

Problem body_too_large(size_t limit) {
  return {413, "limit_exceeded",
          limit == 0 ? "this route takes no body"
                     : fmt::format("the body is over the limit of {} MiB", limit >> 20)};
}

Response to_response(const Problem& problem, std::string_view members) {
  Response response{.status = problem.status(), .content_type = "application/problem+json"};
  response.body =
      fmt::format(R"({{"type":"about:blank","title":"{}","status":{},"code":"{}","detail":{}{}{})",
                  reason_phrase(problem.status()), problem.status(), problem.code(),
                  to_json_string(problem.what()), members == "{}" ? "" : ",", members.substr(1));
  if (problem.status() == 401) {
    response.add_header("WWW-Authenticate", "Bearer");
  }
  // Some clients repeat any request that gets this header, so it goes only where nothing happened.
  if (problem.code() == "overloaded" || problem.code() == "unavailable") {
    response.add_header("Retry-After", "1");
  }
  return response;
}

Response to_response(const Error& error) {
  const Problem problem(status_of(error.code()), to_string(error.code()), error.what());
  const std::optional<size_t> position = error.position();
  return to_response(problem, position ? fmt::format(R"({{"position":{}}})", *position) : "{}");
}

}  // namespace riffle::http
