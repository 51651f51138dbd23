#include "sql/connection.h"

#include <fmt/core.h>

#include "model/text.h"
#include "sql/driver.h"

namespace riffle::sql {

std::unique_ptr<Connection> connect(const Url& url, std::chrono::milliseconds timeout) {
  return url.dialect == Dialect::mysql ? connect_to_mysql(url, timeout)
                                       : connect_to_postgres(url, timeout);
}

std::string quote_name(Dialect dialect, std::string_view name) {
  if (name.empty() || name.find('\0') != std::string_view::npos || !is_utf8(name)) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("{} cannot be a name in SQL", excerpt(name)));
  }
  const char quote = dialect == Dialect::mysql ? '`' : '"';
  std::string quoted(1, quote);
  for (const char byte : name) {
    quoted.append(byte == quote ? 2 : 1, byte);
  }
  return quoted + quote;
}

}  // namespace riffle::sql
