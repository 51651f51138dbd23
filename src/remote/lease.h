#pragma once

#include <chrono>
#include <string>

#include "redis/call.h"
#include "redis/client.h"

namespace riffle::remote {

// A lock in Redis that lapses unless it is renewed, and is freed when this is destroyed. It only
// saves work: nothing may depend on its having one holder. Calls can throw CacheRefused.
class Lease {
 public:
  static constexpr std::chrono::milliseconds kTerm{2000};

  // Does not acquire it.
  Lease(redis::Client& redis, std::string key);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  bool try_acquire(redis::Call& call);
  bool is_held() const { return is_held_; }

  // Call it often: it asks Redis only once part of the term has passed, and takes no for an answer.
  void renew(redis::Call& call);

 private:
  const redis::Reply& claim(std::chrono::milliseconds term, redis::Call& call);

  redis::Client& redis_;
  std::string key_;
  std::string token_;
  bool is_held_ = false;
  redis::Clock::time_point claimed_at_;
  redis::Replies replies_;
};

}  // namespace riffle::remote
