#include "riffle/error.h"

namespace riffle {

std::string_view to_string(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_request:
      return "invalid_request";
    case ErrorCode::invalid_filter:
      return "invalid_filter";
    case ErrorCode::invalid_cursor:
      return "invalid_cursor";
    case ErrorCode::invalid_schema:
      return "invalid_schema";
    case ErrorCode::invalid_record:
      return "invalid_record";
    case ErrorCode::invalid_setting:
      return "invalid_setting";
    case ErrorCode::limit_exceeded:
      return "limit_exceeded";
    case ErrorCode::unknown_collection:
      return "unknown_collection";
    case ErrorCode::unknown_record:
      return "unknown_record";
    case ErrorCode::forbidden:
      return "forbidden";
    case ErrorCode::conflict:
      return "conflict";
    case ErrorCode::precondition_failed:
      return "precondition_failed";
    case ErrorCode::unavailable:
      return "unavailable";
    case ErrorCode::outcome_unknown:
      return "outcome_unknown";
    case ErrorCode::redis_full:
      return "redis_full";
    case ErrorCode::unsafe_redis:
      return "unsafe_redis";
    case ErrorCode::data_loss:
      return "data_loss";
    case ErrorCode::unsupported_format:
      return "unsupported_format";
    case ErrorCode::internal:
      break;
  }
  return "internal";
}

}  // namespace riffle
