#include "remote/warmer.h"

#include <algorithm>
#include <vector>

namespace riffle::remote {
namespace {

constexpr std::chrono::milliseconds kShortestInterval(10);
constexpr std::chrono::milliseconds kLongestInterval(250);
constexpr redis::Clock::duration kLongestPause = std::chrono::minutes(5);

}  // namespace

Warmer::Warmer(const Options& options, Ask ask)
    : timeout_(options.timeout),
      interval_(std::clamp(options.result_set_ttl / 8, kShortestInterval, kLongestInterval)),
      ask_(std::move(ask)) {}

void Warmer::add(const Plan& plan, redis::Call& call) {
  ask_(plan, call);
  const std::lock_guard lock(mutex_);
  plans_.try_emplace(plan.identity, Warmed{plan, interval_, {}});
  background_.start("warm", [this] { run(); });
}

void Warmer::run() {
  while (true) {
    background_.sleep_for(interval_);
    std::vector<Warmed*> due;
    {
      const std::lock_guard lock(mutex_);
      for (auto& [identity, warmed] : plans_) {
        if (warmed.due < redis::Clock::now() + interval_) {
          due.push_back(&warmed);
        }
      }
    }
    for (Warmed* warmed : due) {
      background_.check_running();
      warm(*warmed);
    }
  }
}

// A set that does not stay, because it is over the budget say, is scanned for less and less often.
void Warmer::warm(Warmed& warmed) {
  try {
    redis::Call call(timeout_);
    warmed.pause = ask_(warmed.plan, call) ? interval_ : std::min(2 * warmed.pause, kLongestPause);
  } catch (const std::exception&) {
    // The next query meets the same cause, and reports it.
  }
  warmed.due = redis::Clock::now() + warmed.pause;
}

}  // namespace riffle::remote
