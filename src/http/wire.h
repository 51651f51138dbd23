#pragma once

// HTTP/1.1 as bytes, with no socket.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "http/message.h"

namespace riffle::http {

std::string_view reason_phrase(int status);

// How one request asks to be answered.
struct Framing {
  bool is_http_1_0 = false;
  bool keep_alive = false;
  bool head_only = false;

  bool is_chunked(const Response& response) const { return response.more && !is_http_1_0; }
};

// Appends the status line and the headers, through the empty line.
void append_head(std::string& out, const Response& response, const Framing& framing);

// Reads one request after another from a connection's bytes.
class RequestParser {
 public:
  RequestParser();
  ~RequestParser();

  // Removes from `input` what it can use of the current request. Throws a Problem.
  void consume(std::string_view& input);

  bool has_head() const;
  bool is_complete() const;

  // These need has_head().
  bool expects_continue() const;
  uint64_t least_body_bytes() const;  // By what was announced and what has come.

  Framing framing() const;
  const Request& request() const;

  void start_next();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace riffle::http
