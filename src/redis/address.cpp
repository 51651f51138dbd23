#include "redis/address.h"

#include <fmt/core.h>

#include <charconv>

namespace riffle::redis {

std::optional<Address> Address::parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) {
    return std::nullopt;
  }
  uint16_t port = 0;
  const char* last = text.data() + text.size();
  const auto [end, failure] = std::from_chars(text.data() + colon + 1, last, port);
  if (failure != std::errc() || end != last || port == 0) {
    return std::nullopt;
  }
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  }
  return Address{std::string(host), port};
}

std::string Address::to_string() const {
  if (is_unix()) {
    return host;
  }
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return is_ipv6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

}  // namespace riffle::redis
