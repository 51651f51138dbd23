#include "sql/pool.h"

#include <fmt/core.h>

#include "sql/driver.h"

namespace riffle::sql {

void Pool::GiveBack::operator()(Connection* connection) const {
  pool->release(std::unique_ptr<Connection>(connection));
}

Pool::Pool(Url url, std::chrono::milliseconds timeout, size_t max_connections)
    : url_(std::move(url)), timeout_(timeout), max_connections_(max_connections) {
  idle_.reserve(max_connections);
}

Pool::Lease Pool::take() {
  std::unique_ptr<Connection> connection;
  {
    std::unique_lock lock(mutex_);
    if (!released_.wait_for(lock, timeout_, [&] { return lent_ < max_connections_; })) {
      throw database_error(url_, fmt::format("all {} connections are busy", max_connections_));
    }
    ++lent_;
    if (!idle_.empty()) {
      connection = std::move(idle_.back());
      idle_.pop_back();
    }
  }
  try {
    if (!connection || !connection->is_usable()) {
      connection = connect(url_, timeout_);
    }
  } catch (...) {
    release(nullptr);
    throw;
  }
  return Lease(connection.release(), {this});
}

void Pool::release(std::unique_ptr<Connection> connection) {
  const std::lock_guard lock(mutex_);
  --lent_;
  if (connection) {
    idle_.push_back(std::move(connection));
  }
  released_.notify_one();
}

}  // namespace riffle::sql
