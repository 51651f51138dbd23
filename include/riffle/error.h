#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace riffle {

// The names are stable, and are the `code` of an HTTP problem document.
enum class ErrorCode {
  invalid_request,
  invalid_filter,
  invalid_cursor,
  invalid_schema,
  invalid_record,
  invalid_setting,
  limit_exceeded,
  unknown_collection,
  unknown_record,
  forbidden,            // The write would touch a record outside the handle's restriction.
  conflict,             // The collection exists with another schema, or is being altered.
  precondition_failed,  // The record is not as the Precondition says.
  unavailable,          // Redis or the archive did not answer, or refused. Nothing was written.
  outcome_unknown,      // Some or all of the write may have happened.
  redis_full,           // Redis is out of memory, and refused the write.
  unsafe_redis,         // Redis may evict records, so nothing was written.
  data_loss,            // A key of the collection is missing or damaged.
  unsupported_format,   // The collection was stored by a newer Riffle.
  internal,
};

std::string_view to_string(ErrorCode code);

// The only exception that the library throws. The message never holds a password.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message, std::optional<size_t> position = {})
      : std::runtime_error(message), code_(code), position_(position) {}

  ErrorCode code() const { return code_; }

  // Where in the filter the fault is, in characters from 1.
  std::optional<size_t> position() const { return position_; }

 private:
  ErrorCode code_;
  std::optional<size_t> position_;
};

}  // namespace riffle
