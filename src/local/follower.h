#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <stop_token>
#include <thread>

#include "local/shared_replica.h"
#include "store/store.h"

namespace riffle::local {

// The background work on a SharedReplica. One thread loads it, tails the log, seals loose rows, and
// loads it again if it is lost. Another merges segments, which can take seconds.
class Follower {
 public:
  Follower(const store::Store& store, SharedReplica& shared);
  ~Follower();

  // As those of Engine.
  bool is_loading() const;
  void wait_until_loaded();

  // Says that there may be loose rows to seal, or no replica.
  void wake();

 private:
  using Duration = redis::Clock::duration;

  void follow(const std::stop_token& stop);
  bool load_replica(const std::stop_token& stop);
  void tail(const std::stop_token& stop);
  bool poll_log(std::shared_ptr<const Replica> replica);
  void merge_segments(const std::stop_token& stop);
  void report(bool is_settled, std::exception_ptr failure);

  const store::Store& store_;
  SharedReplica& shared_;
  uint64_t too_many_records_ = 0;  // A count that did not fit the budget, or 0.

  mutable std::mutex mutex_;
  std::condition_variable_any reported_;
  std::condition_variable_any woken_;
  std::condition_variable_any sealed_;
  bool is_settled_ = false;
  std::exception_ptr failure_;  // Of the latest attempt to load.
  bool is_woken_ = false;
  bool has_sealed_ = false;

  std::jthread following_;
  std::jthread merging_;
};

}  // namespace riffle::local
