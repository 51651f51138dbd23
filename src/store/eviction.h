#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "redis/call.h"
#include "redis/client.h"

namespace riffle::store {

// Why this Redis may evict records, and how to fix that. Nothing if it will not, or does not say.
std::optional<std::string> eviction_risk(redis::Client& redis, redis::Call& call);

// Keeps writes from a Redis that may evict them. Thread-safe.
class EvictionGuard {
 public:
  // Throws `unsafe_redis`. A safe Redis is asked again at most once a second.
  void require_safe(redis::Client& redis, redis::Call& call);

 private:
  std::atomic<redis::Clock::time_point> safe_until_{};
};

}  // namespace riffle::store
