#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

#include "query/plan.h"
#include "redis/call.h"
#include "remote/background.h"
#include "remote/matches.h"
#include "remote/snapshot.h"
#include "store/store.h"

namespace riffle::remote {

// Answers any plan by reading rows, Options::max_scans plans at a time. Thread-safe.
class Scanner {
 public:
  struct Result {
    Snapshot snapshot;
    Matches matches;
  };

  // Called every fraction of a second while a scan waits or runs.
  using Heartbeat = std::function<void()>;

  Scanner(const store::Store& store, Background& background)
      : store_(store), background_(background) {}

  // Starts again after a LogGap, until the deadline.
  Result scan(
      const Plan& plan, redis::Call& call, const Heartbeat& heartbeat = [] {});

  uint64_t scans() const { return scans_; }

 private:
  class Turn;

  Result scan_once(const Plan& plan, redis::Call& call, const Heartbeat& heartbeat);

  const store::Store& store_;
  Background& background_;
  std::atomic<uint64_t> scans_ = 0;

  std::mutex mutex_;
  std::condition_variable turn_ended_;
  unsigned running_ = 0;
};

}  // namespace riffle::remote
