#include "redis/url.h"

#include <fmt/core.h>

#include <charconv>

#include "model/url_text.h"
#include "riffle/error.h"

namespace riffle::redis {
namespace {

constexpr uint16_t kDefaultRedisPort = 6379;
constexpr uint16_t kDefaultSentinelPort = 26379;

[[noreturn]] void refuse_url(std::string_view reason) {
  throw Error(ErrorCode::invalid_setting, fmt::format("the Redis URL is not valid: {}", reason));
}

std::string percent_decoded(std::string_view text) {
  std::optional<std::string> decoded = riffle::percent_decoded(text);
  if (!decoded) {
    refuse_url("a % must be followed by two hexadecimal digits; write a % itself as %25");
  }
  return std::move(*decoded);
}

// A lone word is a password, as it is to redis-cli.
Login take_login(std::string_view& text) {
  const size_t at = text.rfind('@');
  if (at == std::string_view::npos || text.starts_with('/')) {
    return {};
  }
  std::string_view credentials = text.substr(0, at);
  text.remove_prefix(at + 1);
  Login login;
  if (credentials.find(':') != std::string_view::npos) {
    login.user = percent_decoded(take_until(credentials, ":"));
  }
  login.password = percent_decoded(credentials);
  return login;
}

unsigned parse_database(std::string_view text) {
  unsigned database = 0;
  const char* last = text.data() + text.size();
  const auto [end, failure] = std::from_chars(text.data(), last, database);
  if (!text.empty() && (failure != std::errc() || end != last)) {
    refuse_url("it may end only with the number of a database");
  }
  return database;
}

Address parse_host(std::string_view text, uint16_t default_port) {
  const bool has_port = text.find(':') != std::string_view::npos && !text.ends_with(']');
  const std::optional<Address> address =
      Address::parse(has_port ? std::string(text) : fmt::format("{}:{}", text, default_port));
  if (!address) {
    refuse_url("a port must be a number from 1 to 65535");
  }
  if (!is_host(address->host, text.starts_with('['))) {
    refuse_url("it needs one host name or address, as in redis://localhost:6379");
  }
  return *address;
}

void parse_socket_path(std::string_view text, Url& url) {
  if (!text.starts_with('/')) {
    refuse_url("it needs an absolute path, as in unix:///run/redis.sock");
  }
  url.addresses.push_back({percent_decoded(take_until(text, "?"))});
  if (!text.empty() && take_until(text, "=") != "db") {
    refuse_url("only ?db=NUMBER may follow the path");
  }
  url.login.database = parse_database(text);
}

void parse_sentinels(std::string_view text, Url& url) {
  std::string_view hosts = take_until(text, "/");
  do {
    url.addresses.push_back(parse_host(take_until(hosts, ","), kDefaultSentinelPort));
  } while (!hosts.empty());
  url.master_name = percent_decoded(take_until(text, "/"));
  if (url.master_name.empty()) {
    refuse_url("it needs the master's name, as in redis+sentinel://localhost:26379/mymaster");
  }
  url.login.database = parse_database(text);
}

}  // namespace

Url Url::parse(std::string_view text) {
  const std::string_view scheme = take_until(text, "://");
  Url url;
  url.tls = scheme.starts_with("rediss");
  url.login = take_login(text);
  if (scheme == "redis" || scheme == "rediss") {
    url.addresses.push_back(parse_host(take_until(text, "/"), kDefaultRedisPort));
    url.login.database = parse_database(text);
  } else if (scheme == "redis+sentinel" || scheme == "rediss+sentinel") {
    parse_sentinels(text, url);
  } else if (scheme == "unix") {
    parse_socket_path(text, url);
  } else {
    refuse_url(
        "it must start with redis://, rediss://, unix://, redis+sentinel:// or rediss+sentinel://");
  }
  return url;
}

std::string Url::to_string() const {
  std::string text;
  for (const Address& address : addresses) {
    text += text.empty() ? "" : ",";
    text += address.to_string();
  }
  return master_name.empty() ? text : fmt::format("{}/{}", text, master_name);
}

}  // namespace riffle::redis
