#pragma once

// RFC 9457 problem documents.

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "http/message.h"
#include "riffle/error.h"

namespace riffle::http {

// A refusal that only HTTP has, or that needs another status than its ErrorCode's.
class Problem : public std::runtime_error {
 public:
  // `code` must be a literal.
  Problem(int status, std::string_view code, const std::string& detail)
      : std::runtime_error(detail), status_(status), code_(code) {}

  int status() const { return status_; }
  std::string_view code() const { return code_; }

 private:
  int status_;
  std::string_view code_;
};

Problem body_too_large(size_t limit);

// `members` is a JSON object, whose members join the document's.
Response to_response(const Problem& problem, std::string_view members = "{}");
Response to_response(const Error& error);

}  // namespace riffle::http
