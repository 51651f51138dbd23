#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "sql/connection.h"

namespace riffle::sql {

// Connections to one database, opened when first needed. Thread-safe.
class Pool {
 public:
  struct GiveBack {
    Pool* pool = nullptr;
    void operator()(Connection* connection) const;
  };

  // Returns its connection to the pool, which must outlive it. Leave no state in the session.
  using Lease = std::unique_ptr<Connection, GiveBack>;

  Pool(Url url, std::chrono::milliseconds timeout, size_t max_connections = 16);

  const Url& url() const { return url_; }

  // Waits, for at most the timeout, while `max_connections` are lent.
  Lease take();

 private:
  void release(std::unique_ptr<Connection> connection);

  const Url url_;
  const std::chrono::milliseconds timeout_;
  const size_t max_connections_;

  std::mutex mutex_;
  std::condition_variable released_;
  std::vector<std::unique_ptr<Connection>> idle_;
  size_t lent_ = 0;
};

}  // namespace riffle::sql
