#include "http/socket.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <cerrno>
#include <system_error>

#include "model/value.h"
#include "riffle/error.h"

namespace riffle::http {
namespace {

using boost::asio::ip::tcp;

bool should_retry() {
  return errno == EAGAIN || errno == EINTR;
}

tcp::endpoint resolve(boost::asio::io_context& context, const std::string& address) {
  const size_t colon = address.rfind(':');
  std::string host = address.substr(0, colon);
  const std::optional<int64_t> port = parse_integer(address.substr(colon + 1));
  if (colon == std::string::npos || host.empty() || !port || *port < 0 || *port > UINT16_MAX) {
    throw Error(
        ErrorCode::invalid_setting,
        fmt::format("cannot listen on {}: expected HOST:PORT, such as 127.0.0.1:7380", address));
  }
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  }
  return *tcp::resolver(context)
              .resolve(host, std::to_string(*port), tcp::resolver::passive)
              .begin();
}

Descriptor listen_on(const std::string& address, bool loopback_only) {
  try {
    boost::asio::io_context context;
    const tcp::endpoint endpoint = resolve(context, address);
    if (loopback_only && !endpoint.address().is_loopback()) {
      throw Error(ErrorCode::invalid_setting,
                  fmt::format("cannot listen on {}: without API keys, only a loopback address is "
                              "allowed; add [[keys]] to the config file",
                              address));
    }
    tcp::acceptor acceptor(context, endpoint);
    acceptor.non_blocking(true);
    acceptor.set_option(tcp::no_delay(true));  // Accepted sockets inherit it.
    return Descriptor(acceptor.release());
  } catch (const boost::system::system_error& error) {
    throw Error(ErrorCode::invalid_setting,
                fmt::format("cannot listen on {}: {}", address, error.code().message()));
  }
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    ::close(number_);
  }
}

std::optional<size_t> Socket::receive(std::span<char> buffer) const {
  const ssize_t count = ::recv(number(), buffer.data(), buffer.size(), 0);
  if (count > 0) {
    return count;
  }
  return count < 0 && should_retry() ? std::optional<size_t>(0) : std::nullopt;
}

std::optional<size_t> Socket::send(std::string_view first, std::string_view second) const {
  std::array<iovec, 2> parts{{{const_cast<char*>(first.data()), first.size()},
                              {const_cast<char*>(second.data()), second.size()}}};
  msghdr message{};
  message.msg_iov = parts.data();
  message.msg_iovlen = parts.size();
  const ssize_t count = ::sendmsg(number(), &message, MSG_NOSIGNAL);
  if (count >= 0) {
    return count;
  }
  return should_retry() ? std::optional<size_t>(0) : std::nullopt;
}

void Socket::end_input() const {
  ::shutdown(number(), SHUT_RD);
}

void Socket::end_output() const {
  ::shutdown(number(), SHUT_WR);
}

void Socket::reset_on_close() const {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  ::setsockopt(number(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

Listener::Listener(const std::string& address, bool loopback_only)
    : descriptor_(listen_on(address, loopback_only)) {}

uint16_t Listener::port() const {
  tcp::endpoint endpoint;
  auto size = static_cast<socklen_t>(endpoint.capacity());
  ::getsockname(number(), endpoint.data(), &size);
  return endpoint.port();
}

std::optional<Socket> Listener::accept() const {
  const int accepted = ::accept4(number(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (accepted >= 0) {
    return Socket(Descriptor(accepted));
  }
  if (should_retry() || errno == ECONNABORTED) {
    return std::nullopt;
  }
  throw std::system_error(errno, std::generic_category(), "accept");
}

void Listener::stop() const {
  ::shutdown(number(), SHUT_RDWR);
}

}  // namespace riffle::http
