#pragma once

#include <chrono>
#include <memory>

#include "sql/connection.h"
#include "sql/mysql_library.h"

namespace riffle::sql {

class MysqlConnection final : public Connection {
 public:
  using Statement = std::unique_ptr<MYSQL_STMT, decltype(&::mysql_stmt_close)>;

  MysqlConnection(Url url, std::chrono::milliseconds timeout);

  Dialect dialect() const override { return Dialect::mysql; }
  std::unique_ptr<Rows> query(std::string_view statement, const Parameters& parameters) override;
  uint64_t execute(std::string_view statement, const Parameters& parameters) override;
  bool is_usable() const override;
  void close() noexcept override;

  // Throws the statement's last error.
  [[noreturn]] void fail(const Statement& statement);

 private:
  void set_tls_options();
  Statement run(std::string_view text, const Parameters& parameters);
  void expect_open() const;
  [[noreturn]] void fail();
  [[noreturn]] void fail(unsigned code, std::string_view cause);

  const MysqlLibrary& library_ = libmariadb();
  const Url url_;
  const std::unique_ptr<MYSQL, decltype(&::mysql_close)> handle_;
  bool is_open_ = false;
};

// Of a statement that has just been executed.
std::unique_ptr<Rows> read_mysql_rows(MysqlConnection& connection,
                                      MysqlConnection::Statement statement);

}  // namespace riffle::sql
