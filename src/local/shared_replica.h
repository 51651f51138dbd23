#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

#include "local/loading.h"
#include "redis/call.h"
#include "store/store.h"

namespace riffle::local {

// The latest Replica of a collection, which any thread may read or bring up to date. A reader keeps
// the one that it was given, and waits for nothing but a catch-up that it needs itself.
class SharedReplica {
 public:
  struct Reading {
    std::shared_ptr<const Replica> replica;  // Null while there is none.
    redis::Clock::time_point current_at{};   // It has every write acknowledged before then.
  };

  // The logs' heads, asked for after `basis` was read.
  struct HeadCheck {
    std::shared_ptr<const Replica> basis;
    redis::Clock::time_point asked_at;  // Or earlier.
    store::Positions heads;
  };

  explicit SharedReplica(const store::Store& store) : store_(store) {}

  Reading read() const;

  // A replica that has every write acknowledged before the check was asked for. Null if there is
  // none, as after a gap in the log.
  std::shared_ptr<const Replica> catch_up(HeadCheck check, redis::Call& call);

  void reset(std::shared_ptr<const Replica> replica);

  // As Snapshot::replace. It keeps no replica if that passes the memory budget.
  void install(const Snapshot& sources, Segment merged);

  // How much of the log is known of and not yet applied.
  uint64_t lag_bytes() const { return lag_bytes_; }

 private:
  class Turn;

  void advance(const Replica& from, const HeadCheck& check, redis::Call& call);
  void publish(std::shared_ptr<const Replica> replica, redis::Clock::time_point current_at);

  const store::Store& store_;
  std::atomic<uint64_t> lag_bytes_ = 0;

  std::mutex update_mutex_;  // Held while the next replica is derived, but never during I/O.

  mutable std::mutex mutex_;  // Guards the rest.
  Reading latest_;
  bool is_catching_up_ = false;
  std::condition_variable turn_ended_;
};

}  // namespace riffle::local
