#include "remote/lease.h"

#include <utility>

#include "lease.lua.h"
#include "remote/shard_reads.h"
#include "store/random_token.h"

namespace riffle::remote {

Lease::Lease(redis::Client& redis, std::string key)
    : redis_(redis), key_(std::move(key)), token_(std::to_string(store::random_token())) {}

Lease::~Lease() {
  if (!is_held_) {
    return;
  }
  try {
    redis::Call call(kTerm / 4);
    claim(std::chrono::milliseconds(0), call);
  } catch (const std::exception&) {
    // It lapses.
  }
}

bool Lease::try_acquire(redis::Call& call) {
  is_held_ = cache_checked(claim(kTerm, call)).integer() == 1;
  return is_held_;
}

void Lease::renew(redis::Call& call) {
  if (is_held_ && redis::Clock::now() - claimed_at_ >= kTerm / 8) {
    claim(kTerm, call);
  }
}

const redis::Reply& Lease::claim(std::chrono::milliseconds term, redis::Call& call) {
  static const redis::Script script{std::string(embedded::lease_lua)};
  redis::Pipeline pipeline;
  pipeline.script(script, {&key_, 1}).optional().arg(token_).arg(term.count());
  claimed_at_ = redis::Clock::now();
  replies_ = redis_.read(pipeline, call);
  return replies_[0];
}

}  // namespace riffle::remote
