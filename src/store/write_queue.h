#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <span>

#include "redis/call.h"
#include "store/recall.h"
#include "store/store.h"
#include "store/write.h"

namespace riffle::store {

// Group commit: one thread at a time commits all the writes that are waiting, so threads share
// round trips and never conflict with each other. Thread-safe. The store must outlive it.
class WriteQueue {
 public:
  WriteQueue(const Store& store, Recall recall) : store_(store), recall_(std::move(recall)) {}

  // Gives each pending write its outcome, as commit() does. Throws `unavailable`, having written
  // nothing, if its turn does not come in time.
  void apply(std::span<Write> writes, redis::Call& call);

 private:
  struct Ticket {
    std::span<Write> writes;
    bool is_taken = false;
    bool is_done = false;
    std::condition_variable wake{};
  };

  void lead(std::unique_lock<std::mutex>& lock, redis::Call& call);

  const Store& store_;
  Recall recall_;
  std::mutex mutex_;
  std::list<Ticket*> waiting_;
  bool has_leader_ = false;
};

}  // namespace riffle::store
