#include "redis/pool.h"

#include <utility>

namespace riffle::redis {
namespace {

constexpr size_t kMaxIdlePerServer = 64;

}  // namespace

std::unique_ptr<Connection> Pool::take(const Address& address, const Patience& patience) {
  if (std::unique_ptr<Connection> idle = take_idle(address)) {
    return idle;
  }
  return std::make_unique<Connection>(address, login_, tls_, patience);
}

std::unique_ptr<Connection> Pool::take_open(const Address& address, const Patience& patience) {
  while (std::unique_ptr<Connection> idle = take_idle(address)) {
    if (idle->is_open()) {
      return idle;
    }
  }
  return std::make_unique<Connection>(address, login_, tls_, patience);
}

std::unique_ptr<Connection> Pool::take_idle(const Address& address) {
  const std::lock_guard lock(mutex_);
  const auto found = idle_.find(address);
  if (found == idle_.end() || found->second.empty()) {
    return nullptr;
  }
  std::unique_ptr<Connection> connection = std::move(found->second.back());
  found->second.pop_back();
  return connection;
}

void Pool::give_back(std::unique_ptr<Connection> connection) {
  const std::lock_guard lock(mutex_);
  auto& idle = idle_[connection->address()];
  if (idle.size() < kMaxIdlePerServer) {
    idle.push_back(std::move(connection));
  }
}

void Pool::forget(const Address& address) {
  const std::lock_guard lock(mutex_);
  idle_.erase(address);
}

}  // namespace riffle::redis
