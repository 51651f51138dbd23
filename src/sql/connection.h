#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sql/rows.h"
#include "sql/url.h"

namespace riffle::sql {

struct Null {};

// For BYTEA, VARBINARY and BLOB. Compared byte by byte.
struct Bytes {
  std::string data;
};

// UTF-8. PostgreSQL gives it the type that its place calls for, as it does a quoted literal.
struct Text {
  std::string data;
};

using Parameter = std::variant<Null, int64_t, Bytes, Text>;
using Parameters = std::vector<Parameter>;

// In one statement, on every database.
inline constexpr size_t kMaxParameters = 65'535;

// A session in UTF-8 and UTC, in which MySQL refuses what it would otherwise truncate. Each `?`
// outside quotes in a statement takes one parameter, which travels apart from the statement.
//
// Every failure is `unavailable`, and names the database's address and never its password. If the
// connection broke, the statement may still have run. Not thread-safe.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual Dialect dialect() const = 0;

  virtual std::unique_ptr<Rows> query(std::string_view statement,
                                      const Parameters& parameters = {}) = 0;

  // Discards any rows. Returns how many an INSERT, UPDATE or DELETE matched.
  virtual uint64_t execute(std::string_view statement, const Parameters& parameters = {}) = 0;

  // Whether it is idle, and neither side has hung up. Costs no round trip.
  virtual bool is_usable() const = 0;

  // Hangs up, upon which the server rolls back and releases the session's locks.
  virtual void close() noexcept = 0;
};

// `timeout` bounds connecting, and then each wait for the server. MySQL rounds it up to seconds.
std::unique_ptr<Connection> connect(const Url& url, std::chrono::milliseconds timeout);

// The name of one table, column or index, as it must stand in a statement.
std::string quote_name(Dialect dialect, std::string_view name);

}  // namespace riffle::sql
