#include "archive/database.h"

#include <fmt/core.h>

#include "riffle/error.h"

namespace riffle::archive {

Database::Database(const Options& options) {
  if (!options.archive_url.empty()) {
    pool_.emplace(sql::Url::parse(options.archive_url), options.timeout);
  }
}

sql::Pool& Database::pool() {
  if (pool_) {
    return *pool_;
  }
  throw Error(ErrorCode::unavailable,
              "this needs the archive's database, and no archive_url is set");
}

// Both waits end with the connection's timeout.
LockedConnection::LockedConnection(Database& database, std::string_view epoch)
    : connection_(database.take()) {
  if (connection_->dialect() == sql::Dialect::postgres) {
    constexpr int kEpochBase = 16;
    lock_ = static_cast<int64_t>(std::stoull(std::string(epoch), nullptr, kEpochBase));
    connection_->execute("SELECT pg_advisory_lock(?)", {lock_});
    return;
  }
  lock_ = sql::Text{fmt::format("riffle_{}", epoch)};
  const std::unique_ptr<sql::Rows> granted =
      connection_->query("SELECT GET_LOCK(?, 86400)", {lock_});
  while (granted->next()) {
    if (granted->cell(0) != "1") {
      throw Error(ErrorCode::unavailable, "the archive is locked");
    }
  }
}

LockedConnection::~LockedConnection() {
  const bool is_postgres = connection_->dialect() == sql::Dialect::postgres;
  try {
    connection_->execute(is_postgres ? "SELECT pg_advisory_unlock(?)" : "SELECT RELEASE_LOCK(?)",
                         {lock_});
  } catch (const std::exception&) {
    connection_->close();
  }
}

}  // namespace riffle::archive
