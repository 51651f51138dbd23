#include "remote/background.h"

#include <utility>

#include "riffle/error.h"

namespace riffle::remote {
namespace {

constexpr size_t kMaxTasks = 4;

}  // namespace

bool Background::start(const std::string& name, std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  std::erase_if(tasks_, [](const auto& running) {
    return running.second.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  if (is_stopping_ || tasks_.size() >= kMaxTasks || tasks_.contains(name)) {
    return false;
  }
  // The future would keep the task, and all that it holds, until the next call.
  const auto run_and_release = [](std::function<void()>&& held) { std::exchange(held, nullptr)(); };
  tasks_.emplace(name, std::async(std::launch::async, run_and_release, std::move(task)));
  return true;
}

void Background::stop() {
  std::map<std::string, std::future<void>> finishing;
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
    finishing.swap(tasks_);
  }
  stopped_.notify_all();
}

void Background::check_running() const {
  if (is_stopping_) {
    throw Error(ErrorCode::unavailable, "the client is closing");
  }
}

void Background::sleep_for(redis::Clock::duration duration) {
  std::unique_lock lock(mutex_);
  stopped_.wait_for(lock, duration, [this] { return is_stopping_.load(); });
  check_running();
}

}  // namespace riffle::remote
