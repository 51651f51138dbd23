#pragma once

#include <optional>

#include "redis/call.h"

namespace riffle::redis {

// Why an attempt left work undone, from the lightest cause to the gravest.
enum class Setback {
  detour,       // Redis said what to do instead.
  delay,        // Redis is there, or is being replaced, but cannot serve yet.
  unreachable,  // Nothing answers, and nothing is known to be working on it.
};

// Decides when to try again. It reads no clock.
class Backoff {
 public:
  explicit Backoff(Clock::time_point deadline) : deadline_(deadline) {}

  // How long to pause before the next attempt, or nothing to give up.
  std::optional<Clock::duration> after(Setback setback, Clock::time_point now);

 private:
  Clock::time_point deadline_;
  Clock::time_point unreachable_since_ = Clock::time_point::max();
  unsigned attempts_ = 0;
};

}  // namespace riffle::redis
