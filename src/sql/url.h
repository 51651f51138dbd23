#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace riffle::sql {

enum class Dialect {
  mysql,  // MySQL and MariaDB.
  postgres,
};

//   (mysql|mariadb|postgres|postgresql)://[USER[:PASSWORD]@]HOST[:PORT]/DATABASE[?KEY=VALUE&...]
// A host that starts with a slash, written %2F, is MySQL's Unix socket or PostgreSQL's folder.
struct Url {
  // Whether the text starts with one of these schemes.
  static bool is_sql(std::string_view text);

  // Throws `invalid_setting`, quoting no part of the text: any part may be a misplaced password.
  static Url parse(std::string_view text);

  // Without the login and the options.
  std::string to_string() const;

  Dialect dialect = Dialect::postgres;
  std::string user;
  std::string password;
  std::string host;
  uint16_t port = 0;
  std::string database;
  std::map<std::string, std::string> options;
};

}  // namespace riffle::sql
