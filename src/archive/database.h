#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "riffle/options.h"
#include "sql/pool.h"

namespace riffle::archive {

// The database at Options::archive_url. It connects when first used. Thread-safe.
class Database {
 public:
  // Throws `invalid_setting`.
  explicit Database(const Options& options);

  bool is_configured() const { return pool_.has_value(); }

  // These throw `unavailable` if it is not configured.
  const sql::Url& url() { return pool().url(); }
  sql::Pool::Lease take() { return pool().take(); }

 private:
  sql::Pool& pool();

  std::optional<sql::Pool> pool_;
};

// A connection that holds the lock on one collection's tables. The lock belongs to the session, so
// a crash frees it, and whoever has lost it can run no statement either.
class LockedConnection {
 public:
  LockedConnection(Database& database, std::string_view epoch);
  LockedConnection(const LockedConnection&) = delete;
  LockedConnection& operator=(const LockedConnection&) = delete;
  ~LockedConnection();

  sql::Connection& operator*() const { return *connection_; }

 private:
  sql::Pool::Lease connection_;
  sql::Parameter lock_;
};

}  // namespace riffle::archive
