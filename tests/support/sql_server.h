#pragma once

#include <cstdint>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>

#include "support/scratch_folder.h"

namespace riffle::test {

class ChildProcess;

enum class SqlProduct { postgres, mariadb, mysql };

inline constexpr SqlProduct kSqlProducts[] = {SqlProduct::postgres, SqlProduct::mariadb,
                                              SqlProduct::mysql};

std::string_view name_of(SqlProduct product);
std::ostream& operator<<(std::ostream& out, SqlProduct product);

// A real database server on a free loopback port, for as long as this lives.
class SqlServer {
 public:
  static constexpr const char* kPassword = "s3cret";

  // Why tests of this product must skip, or "". MySQL is the mysqld that RIFFLE_TEST_MYSQLD names.
  static std::string why_missing(SqlProduct product);

  explicit SqlServer(SqlProduct product);
  ~SqlServer();

  uint16_t port() const { return port_; }

  // The URL of a new, empty database. Its account may do anything.
  std::string new_database();

  // The same URL by way of a proxy's port.
  std::string at_port(std::string url, uint16_t port) const;

  // Ends it as a crash would, and starts it again on the same port and folder.
  void kill();
  void start();

 private:
  std::string url_of(const std::string& database) const;

  const SqlProduct product_;
  const uint16_t port_;
  ScratchFolder folder_;
  std::unique_ptr<ChildProcess> process_;
  unsigned databases_ = 0;
};

// One server of each product for the whole test program, started when first asked for.
SqlServer& shared_sql(SqlProduct product);

}  // namespace riffle::test
