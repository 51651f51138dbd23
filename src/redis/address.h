#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

namespace riffle::redis {

// Where one server listens.
struct Address {
  std::string host;  // Or the path of a Unix socket.
  uint16_t port = 0;

  // Of "HOST:PORT", where an IPv6 host may stand in brackets, and the host may be empty.
  static std::optional<Address> parse(std::string_view text);

  bool is_unix() const { return port == 0; }
  std::string to_string() const;

  bool operator==(const Address&) const = default;
  bool operator<(const Address& other) const {
    return std::tie(host, port) < std::tie(other.host, other.port);
  }
};

}  // namespace riffle::redis
