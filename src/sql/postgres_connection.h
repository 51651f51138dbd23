#pragma once

#include <chrono>
#include <memory>

#include "sql/connection.h"
#include "sql/postgres_library.h"

namespace riffle::sql {

// Uses libpq's asynchronous calls, because its blocking ones have no timeout.
class PostgresConnection final : public Connection {
 public:
  using Result = std::unique_ptr<PGresult, decltype(&::PQclear)>;

  PostgresConnection(Url url, std::chrono::milliseconds timeout);

  Dialect dialect() const override { return Dialect::postgres; }
  std::unique_ptr<Rows> query(std::string_view statement, const Parameters& parameters) override;
  uint64_t execute(std::string_view statement, const Parameters& parameters) override;
  bool is_usable() const override;
  void close() noexcept override { handle_.reset(); }

  // The running statement's next row or, with any status but PGRES_SINGLE_TUPLE, its outcome.
  // After the outcome, or a throw, the connection is idle or closed.
  Result receive();

 private:
  void open();
  void send(std::string_view statement, const Parameters& parameters);
  Result next_result();
  void wait(short events);
  [[noreturn]] void break_off(std::string_view cause);

  const PostgresLibrary& library_ = libpq();
  const Url url_;
  const std::chrono::milliseconds timeout_;
  std::unique_ptr<PGconn, decltype(&::PQfinish)> handle_{nullptr, library_.PQfinish};
};

// Of the statement that has just been sent, in single-row mode.
std::unique_ptr<Rows> read_postgres_rows(PostgresConnection& connection);

}  // namespace riffle::sql
