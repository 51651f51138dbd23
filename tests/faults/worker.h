#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <thread>
#include <utility>

namespace riffle::faults {

// Repeats a step on a thread of its own for as long as it lives. The step says if it succeeded.
class Worker {
 public:
  explicit Worker(std::function<bool()> step)
      : thread_([this, step = std::move(step)](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
            successes_ += step() ? 1 : 0;
            ++steps_;
            std::this_thread::sleep_for(std::chrono::milliseconds(4));
          }
        }) {}

  uint64_t steps() const { return steps_; }
  uint64_t successes() const { return successes_; }

 private:
  std::atomic<uint64_t> steps_ = 0;
  std::atomic<uint64_t> successes_ = 0;
  std::jthread thread_;
};

}  // namespace riffle::faults
