#include "http/wire.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

#include "http/problem.h"

namespace riffle::http {
namespace {

namespace beast = boost::beast;
using beast::error_code;
using beast::http::field;

Problem malformed(std::string_view cause) {
  return {400, "invalid_request", fmt::format("the request is not valid HTTP/1.1: {}", cause)};
}

bool holds_empty_line(std::string_view bytes) {
  return bytes.find("\n\r\n") != std::string_view::npos ||
         bytes.find("\n\n") != std::string_view::npos;
}

}  // namespace

std::string_view reason_phrase(int status) {
  return beast::http::obsolete_reason(beast::http::int_to_status(static_cast<unsigned>(status)));
}

void append_head(std::string& out, const Response& response, const Framing& framing) {
  out.append("HTTP/1.1 ").append(std::to_string(response.status)).append(" ");
  out.append(reason_phrase(response.status)).append("\r\n");
  if (response.status != 204 && response.status != 304) {
    out.append("Content-Type: ").append(response.content_type).append("\r\n");
    if (framing.is_chunked(response)) {
      out.append("Transfer-Encoding: chunked\r\n");
    } else if (!response.more) {
      out.append("Content-Length: ").append(std::to_string(response.body.size())).append("\r\n");
    }
  }
  if (!framing.keep_alive) {
    out.append("Connection: close\r\n");
  } else if (framing.is_http_1_0) {
    out.append("Connection: keep-alive\r\n");
  }
  out.append(response.headers).append("\r\n");
}

// Beast's parser, writing straight into a Request.
class RequestParser::State final : public beast::http::basic_parser<true> {
 public:
  State() {
    header_limit(kMaxHeadBytes);
    body_limit(kMaxBodyBytes);
    eager(true);
  }

  Request request;
  bool is_http_1_0 = false;
  bool expects_continue = false;

 private:
  using Text = beast::string_view;

  void on_request_impl(beast::http::verb /*verb*/, Text method, Text target, int version,
                       error_code& /*error*/) override {
    request.method.assign(method.data(), method.size());
    request.target.assign(target.data(), target.size());
    is_http_1_0 = version == 10;
  }

  void on_field_impl(field known, Text name, Text value, error_code& error) override {
    if (has_seen_head_) {
      return;  // A trailer must not change what the head was admitted as.
    }
    if (std::string* header = place_of(known, name)) {
      header->append(header->empty() ? "" : ", ").append(value.data(), value.size());
    } else if (known == field::expect) {
      expects_continue = !is_http_1_0 && beast::iequals(value, "100-continue");
    } else if (known == field::transfer_encoding && !beast::iequals(value, "chunked")) {
      error = beast::http::error::bad_transfer_encoding;
    }
  }

  std::string* place_of(field known, Text name) {
    switch (known) {
      case field::host:
        return &request.host;
      case field::origin:
        return &request.origin;
      case field::authorization:
        return &request.authorization;
      case field::if_match:
        return &request.if_match;
      case field::if_none_match:
        return &request.if_none_match;
      default:
        return beast::iequals(name, "Sec-Fetch-Site") ? &request.fetch_site : nullptr;
    }
  }

  size_t on_body_impl(Text bytes, error_code& /*error*/) override {
    request.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  size_t on_chunk_body_impl(uint64_t /*remaining*/, Text bytes, error_code& error) override {
    return on_body_impl(bytes, error);
  }

  void on_header_impl(error_code& /*error*/) override { has_seen_head_ = true; }
  void on_response_impl(int /*status*/, Text /*reason*/, int /*version*/,
                        error_code& /*error*/) override {}
  void on_body_init_impl(const boost::optional<uint64_t>& /*length*/,
                         error_code& /*error*/) override {}
  void on_chunk_header_impl(uint64_t /*size*/, Text /*extensions*/,
                            error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}

  bool has_seen_head_ = false;
};

RequestParser::RequestParser() : state_(std::make_unique<State>()) {}
RequestParser::~RequestParser() = default;

void RequestParser::consume(std::string_view& input) {
  if (!has_head()) {
    input.remove_prefix(std::min(input.find_first_not_of("\r\n"), input.size()));
  }
  // Beast limits each piece of a head, not the whole, so it gets the head in one piece.
  const bool can_parse = has_head() || holds_empty_line(input.substr(0, kMaxHeadBytes));
  error_code error;
  if (can_parse && !input.empty()) {
    input.remove_prefix(state_->put(boost::asio::buffer(input.data(), input.size()), error));
  }
  if (error == beast::http::error::body_limit) {
    throw body_too_large(kMaxBodyBytes);
  }
  if (error && (error != beast::http::error::need_more || !has_head())) {
    throw malformed(error.message());
  }
  if (!is_complete() && input.size() >= kMaxHeadBytes) {
    throw Problem(
        431, "limit_exceeded",
        fmt::format("the URL and headers are over the limit of {} KiB", kMaxHeadBytes >> 10));
  }
}

bool RequestParser::has_head() const {
  return state_->is_header_done();
}

bool RequestParser::is_complete() const {
  return state_->is_done();
}

bool RequestParser::expects_continue() const {
  return state_->expects_continue;
}

uint64_t RequestParser::least_body_bytes() const {
  return state_->content_length().value_or(request().body.size());
}

Framing RequestParser::framing() const {
  return {.is_http_1_0 = state_->is_http_1_0,
          .keep_alive = is_complete() && state_->keep_alive(),
          .head_only = request().method == "HEAD"};
}

const Request& RequestParser::request() const {
  return state_->request;
}

void RequestParser::start_next() {
  state_ = std::make_unique<State>();
}

}  // namespace riffle::http
