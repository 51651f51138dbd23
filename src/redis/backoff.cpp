#include "redis/backoff.h"

#include <algorithm>

namespace riffle::redis {
namespace {

using namespace std::chrono_literals;

// Long enough for a restart, and short enough that a wrong address is reported promptly.
constexpr Clock::duration kUnreachableLimit = 1s;

// MOVED, ASK and NOSCRIPT in a row need this many. More means that nodes disagree.
constexpr unsigned kPromptDetours = 3;

// The pause doubles from 1 ms to 64 ms.
constexpr unsigned kMaxDoublings = 6;

}  // namespace

std::optional<Clock::duration> Backoff::after(Setback setback, Clock::time_point now) {
  unreachable_since_ = setback == Setback::unreachable ? std::min(unreachable_since_, now)
                                                       : Clock::time_point::max();
  const unsigned earlier = attempts_++;
  const bool is_prompt = setback == Setback::detour && earlier < kPromptDetours;
  const Clock::duration pause = is_prompt ? 0ms : 1ms * (1 << std::min(earlier, kMaxDoublings));
  // A write that is sent at the last moment would only lose its reply.
  if (now + 2 * pause >= deadline_ || now - kUnreachableLimit >= unreachable_since_) {
    return std::nullopt;
  }
  return pause;
}

}  // namespace riffle::redis
