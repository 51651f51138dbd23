#include "remote/scanner.h"

#include <algorithm>

#include <fmt/core.h>

#include "remote/match_page.h"
#include "remote/prefilter.h"
#include "remote/view_walk.h"

namespace riffle::remote {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kHeartbeatInterval(100);
constexpr milliseconds kFirstRestartDelay(2);
constexpr milliseconds kLastRestartDelay(500);

// `rows` is a store::Scan or a ViewWalk.
Matches collect(auto rows, MatchCollector& collector, redis::Call& call,
                const Scanner::Heartbeat& heartbeat) {
  const auto add = [&](size_t shard, const Row& row) { collector.add(shard, row); };
  while (rows.step(call, add)) {
    heartbeat();
  }
  return collector.finish(rows.changed(), rows.positions());
}

}  // namespace

// The right to run one scan.
class Scanner::Turn {
 public:
  Turn(Scanner& scanner, const redis::Call& call, const Heartbeat& heartbeat) : scanner_(scanner) {
    const unsigned most = std::max(scanner_.store_.options().max_scans, 1U);
    while (!try_to_take(most, std::min(call.deadline, redis::Clock::now() + kHeartbeatInterval))) {
      if (call.expired()) {
        throw Error(ErrorCode::unavailable,
                    fmt::format("the query timed out behind {} other scans (max_scans)", most));
      }
      heartbeat();
    }
  }

  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  ~Turn() {
    const std::lock_guard lock(scanner_.mutex_);
    --scanner_.running_;
    scanner_.turn_ended_.notify_one();
  }

 private:
  bool try_to_take(unsigned most, redis::Clock::time_point until) {
    std::unique_lock lock(scanner_.mutex_);
    if (!scanner_.turn_ended_.wait_until(lock, until, [&] { return scanner_.running_ < most; })) {
      return false;
    }
    ++scanner_.running_;
    return true;
  }

  Scanner& scanner_;
};

Scanner::Result Scanner::scan(const Plan& plan, redis::Call& call, const Heartbeat& heartbeat) {
  const Heartbeat beat_unless_closing = [&] {
    background_.check_running();
    heartbeat();
  };
  const Turn turn(*this, call, beat_unless_closing);
  for (milliseconds delay = kFirstRestartDelay;; delay = std::min(2 * delay, kLastRestartDelay)) {
    try {
      return scan_once(plan, call, beat_unless_closing);
    } catch (const store::LogGap&) {
      if (redis::Clock::now() + delay >= call.deadline) {
        throw Error(ErrorCode::unavailable,
                    "writes trim the log faster than a scan can follow it; raise log_bytes");
      }
      background_.sleep_for(delay);
      heartbeat();
    }
  }
}

Scanner::Result Scanner::scan_once(const Plan& plan, redis::Call& call,
                                   const Heartbeat& heartbeat) {
  ++scans_;
  const bool counts_other_rows = std::ranges::any_of(
      plan.facets, [](const FacetPlan& facet) { return facet.filter.has_value(); });
  std::optional<NarrowingView> view =
      counts_other_rows ? std::nullopt : view_worth_walking(plan.filter, store_, call);

  MatchCollector collector(plan, store_);
  Matches found;
  std::string_view steps;
  if (view) {
    steps = "walk a range of a view, and check its records";
    found = collect(ViewWalk(store_, std::move(*view)), collector, call, heartbeat);
  } else {
    steps = "scan the rows, and check those that pass the prefilter";
    found = collect(store::Scan(store_, prefilter_for(plan, store_.schema())), collector, call,
                    heartbeat);
  }
  Snapshot snapshot{page_of_matches(found, plan, store_, call), found.positions, call.began};
  snapshot.answer.source = kFromScan;
  snapshot.answer.steps = steps;
  return {std::move(snapshot), std::move(found)};
}

}  // namespace riffle::remote
