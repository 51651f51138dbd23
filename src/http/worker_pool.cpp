#include "http/worker_pool.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace riffle::http {
namespace {

// Enough to keep a core busy while most of them wait for Redis.
constexpr size_t kWorkersPerCore = 8;

}  // namespace

WorkerPool::WorkerPool(std::function<void*()> wait, std::function<void(void*)> work,
                       size_t max_blocked)
    : wait_(std::move(wait)),
      work_(std::move(work)),
      usual_size_(kWorkersPerCore * std::max(1U, std::thread::hardware_concurrency())),
      max_size_(usual_size_ + max_blocked),
      wanted_size_(usual_size_) {
  grow();
}

void WorkerPool::tick() {
  workers_.remove_if([](const Worker& worker) { return worker.has_ended.load(); });
  const uint64_t last_tick = ticks_++;
  const auto blocked = static_cast<size_t>(
      std::count_if(workers_.begin(), workers_.end(),
                    [&](const Worker& worker) { return worker.busy_since < last_tick; }));
  const size_t needed = usual_size_ + (blocked >= size_ ? 2 * blocked : blocked);
  // It shrinks by degrees, so that a pause between slow jobs does not end and start threads.
  const size_t shrunk = wanted_size_ - (wanted_size_ + 7) / 8;
  wanted_size_ = std::min(std::max(needed, shrunk), max_size_);
  grow();
}

void WorkerPool::grow() {
  while (size_ < wanted_size_) {
    Worker& worker = workers_.emplace_back();
    try {
      worker.thread = std::jthread([this, &worker] { run(worker); });
    } catch (const std::system_error&) {
      workers_.pop_back();  // The next tick tries again.
      return;
    }
    ++size_;
  }
}

void WorkerPool::run(Worker& worker) {
  while (void* event = wait_()) {
    worker.busy_since.store(ticks_, std::memory_order_relaxed);
    work_(event);
    worker.busy_since.store(kWaiting, std::memory_order_relaxed);
    if (retire_if_surplus()) {
      break;
    }
  }
  worker.has_ended = true;
}

bool WorkerPool::retire_if_surplus() {
  size_t size = size_;
  return size > wanted_size_ && size_.compare_exchange_strong(size, size - 1);
}

}  // namespace riffle::http
