#include "http_client.h"

#include <fmt/core.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <utility>

namespace riffle::test {

namespace asio = boost::asio;
namespace beast = boost::beast;

class HttpClient::State {
 public:
  static asio::io_context& context() {
    static asio::io_context shared;
    return shared;
  }

  asio::ip::tcp::socket socket{context()};
  beast::flat_buffer buffer;
  Headers headers;
};

HttpClient::HttpClient(uint16_t port, Headers headers) : state_(std::make_unique<State>()) {
  state_->socket.connect({asio::ip::address_v4::loopback(), port});
  state_->socket.set_option(asio::ip::tcp::no_delay(true));
  state_->headers = std::move(headers);
  state_->headers.emplace("Host", "127.0.0.1");
}

HttpClient::HttpClient(HttpClient&&) noexcept = default;
HttpClient::~HttpClient() = default;

Reply HttpClient::call(std::string_view method, std::string_view target, std::string_view body,
                       Headers headers) {
  headers.insert(state_->headers.begin(), state_->headers.end());
  headers.emplace("Content-Length", std::to_string(body.size()));
  std::string request = fmt::format("{} {} HTTP/1.1\r\n", method, target);
  for (const auto& [name, value] : headers) {
    request += fmt::format("{}: {}\r\n", name, value);
  }
  send(request.append("\r\n").append(body));
  return receive(method == "HEAD");
}

void HttpClient::send(std::string_view bytes) {
  asio::write(state_->socket, asio::buffer(bytes));
}

Reply HttpClient::receive(bool head_only) {
  beast::http::response_parser<beast::http::string_body> parser;
  parser.body_limit(UINT64_MAX);
  parser.skip(head_only);
  state_->buffer.reserve(size_t{64} << 10);
  beast::http::read(state_->socket, state_->buffer, parser);
  Reply reply{static_cast<int>(parser.get().result_int()), {}, std::move(parser.get().body())};
  for (const auto& field : parser.get()) {
    reply.headers.emplace(field.name_string(), field.value());
  }
  return reply;
}

std::string HttpClient::receive_to_end() {
  std::string bytes = beast::buffers_to_string(state_->buffer.data());
  beast::error_code end;
  asio::read(state_->socket, asio::dynamic_buffer(bytes), end);
  return bytes;
}

}  // namespace riffle::test
