#include "sql/url.h"

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include "model/url_text.h"
#include "riffle/error.h"

namespace riffle::sql {
namespace {

constexpr uint16_t kDefaultMysqlPort = 3306;
constexpr uint16_t kDefaultPostgresPort = 5432;

[[noreturn]] void refuse_url(std::string_view reason) {
  throw Error(ErrorCode::invalid_setting, fmt::format("the SQL URL is not valid: {}", reason));
}

std::optional<Dialect> dialect_of(std::string_view url) {
  if (url.starts_with("mysql://") || url.starts_with("mariadb://")) {
    return Dialect::mysql;
  }
  if (url.starts_with("postgres://") || url.starts_with("postgresql://")) {
    return Dialect::postgres;
  }
  return std::nullopt;
}

std::string decoded_part(std::string_view text) {
  std::optional<std::string> decoded = percent_decoded(text);
  if (!decoded || decoded->find('\0') != std::string::npos) {
    refuse_url("a % must start a code from %01 to %FF; write a % itself as %25");
  }
  return std::move(*decoded);
}

void parse_host_and_port(std::string_view text, Url& url) {
  url.port = url.dialect == Dialect::mysql ? kDefaultMysqlPort : kDefaultPostgresPort;
  const size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && !text.ends_with(']')) {
    const char* last = text.data() + text.size();
    const auto [end, failure] = std::from_chars(text.data() + colon + 1, last, url.port);
    if (failure != std::errc() || end != last || url.port == 0) {
      refuse_url("a port must be a number from 1 to 65535");
    }
    text = text.substr(0, colon);
  }
  const bool is_in_brackets = text.starts_with('[') && text.ends_with(']');
  url.host = decoded_part(is_in_brackets ? text.substr(1, text.size() - 2) : text);
  if (!url.host.starts_with('/') && !is_host(url.host, is_in_brackets)) {
    refuse_url("it needs one host name or address, as in postgres://user@localhost/shop");
  }
}

}  // namespace

bool Url::is_sql(std::string_view text) {
  return dialect_of(text).has_value();
}

Url Url::parse(std::string_view text) {
  const std::optional<Dialect> dialect = dialect_of(text);
  if (!dialect) {
    refuse_url("it must start with mysql:// or postgres://");
  }
  Url url;
  url.dialect = *dialect;
  take_until(text, "://");
  if (const size_t at = text.rfind('@'); at != std::string_view::npos) {
    std::string_view login = text.substr(0, at);
    text.remove_prefix(at + 1);
    if (login.find_first_of("/?") != std::string_view::npos) {
      refuse_url("write / and ? in a password as %2F and %3F, and @ after the host as %40");
    }
    url.user = decoded_part(take_until(login, ":"));
    url.password = decoded_part(login);
  }
  std::string_view location = take_until(text, "?");
  parse_host_and_port(take_until(location, "/"), url);
  url.database = decoded_part(location);
  if (url.database.empty()) {
    refuse_url("it needs the database's name, as in postgres://user@localhost/shop");
  }
  while (!text.empty()) {
    std::string_view option = take_until(text, "&");
    const std::string key = decoded_part(take_until(option, "="));
    (key == "password" ? url.password : url.options[key]) = decoded_part(option);
  }
  return url;
}

std::string Url::to_string() const {
  const std::string_view scheme = dialect == Dialect::mysql ? "mysql" : "postgres";
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return fmt::format("{}://{}:{}/{}", scheme, is_ipv6 ? "[" + host + "]" : host, port, database);
}

}  // namespace riffle::sql
