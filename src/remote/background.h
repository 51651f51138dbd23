#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>

#include "redis/call.h"

namespace riffle::remote {

// Work on caches that no caller waits for. Thread-safe. Threads exist only while they have a task.
class Background {
 public:
  // Returns false, and does nothing, if a task of that name or too many others are running.
  // Whatever the task throws is dropped: the query that needs its work does it again, and reports.
  bool start(const std::string& name, std::function<void()> task);

  // Waits for the tasks, which the two calls below cut short.
  void stop();

  // Both throw `unavailable` once stop() has been called.
  void check_running() const;
  void sleep_for(redis::Clock::duration duration);

 private:
  std::mutex mutex_;
  std::condition_variable stopped_;
  std::atomic<bool> is_stopping_ = false;
  std::map<std::string, std::future<void>> tasks_;
};

}  // namespace riffle::remote
