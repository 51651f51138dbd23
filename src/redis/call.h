#pragma once

#include <chrono>
#include <cstdint>

namespace riffle::redis {

using Clock = std::chrono::steady_clock;

// The time that one operation has, and the round trips that it has made. Keep it to one thread.
struct Call {
  explicit Call(Clock::duration timeout) : began(Clock::now()), deadline(began + timeout) {}

  bool expired() const { return Clock::now() >= deadline; }

  Clock::time_point began;
  Clock::time_point deadline;
  uint64_t round_trips = 0;  // A pipeline sent to several nodes at once counts as one.
};

}  // namespace riffle::redis
