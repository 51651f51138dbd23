#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "redis/call.h"
#include "redis/client.h"

namespace riffle::store {

// Why this Redis may evict records, and how to fix that. Nothing if it will not, or does not say.
std::optional<std::string> eviction_risk(redis::Client& redis, redis::Call& call);

// Whether a cache of that size, spread over the masters, leaves a tenth of each one's maxmemory for
// records. True if Redis has no limit, or does not say.
bool has_room_for_cache(redis::Client& redis, uint64_t bytes, redis::Call& call);

// Keeps writes from a Redis that may evict them. Thread-safe.
class EvictionGuard {
 public:
  // Throws `unsafe_redis`. A safe Redis is asked again at most once a second.
  void require_safe(redis::Client& redis, redis::Call& call);

 private:
  std::atomic<redis::Clock::time_point> safe_until_{};
};

}  // namespace riffle::store
