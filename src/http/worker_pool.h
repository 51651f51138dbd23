#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <thread>

namespace riffle::http {

// Threads that each wait for an event and then do all its work, blocking as they need to.
//
// A few threads are fastest, but a few can all be held by slow work. So at each tick the pool
// counts the workers that have been at one job since before the last tick, and keeps its usual
// number besides those. If that count is all of them it doubles, so however many jobs block, a free
// worker appears within a logarithmic number of ticks. Jobs that are slow only because too many
// threads share the cores cannot feed the growth: once the usual number of jobs end in each tick,
// it stops.
class WorkerPool {
 public:
  // `wait` blocks until it has an event. It must return null to every worker before the pool goes.
  WorkerPool(std::function<void*()> wait, std::function<void(void*)> work, size_t max_blocked);

  // Call it every few milliseconds, from one thread.
  void tick();

 private:
  static constexpr uint64_t kWaiting = UINT64_MAX;

  struct alignas(64) Worker {
    std::atomic<uint64_t> busy_since = kWaiting;  // A tick.
    std::atomic<bool> has_ended = false;
    std::jthread thread;
  };

  void grow();
  void run(Worker& worker);
  bool retire_if_surplus();

  const std::function<void*()> wait_;
  const std::function<void(void*)> work_;
  const size_t usual_size_;
  const size_t max_size_;
  std::atomic<uint64_t> ticks_ = 0;
  std::atomic<size_t> wanted_size_;
  std::atomic<size_t> size_ = 0;
  std::list<Worker> workers_;
};

}  // namespace riffle::http
