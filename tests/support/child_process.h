#pragma once

#include <sys/types.h>

#include <atomic>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

namespace riffle::test {

// A program that runs no longer than this object lives, even if the test program crashes.
class ChildProcess {
 public:
  // The first word is looked up in PATH. Both of its output streams are appended to `log`.
  ChildProcess(const std::vector<std::string>& words, const std::filesystem::path& log);
  ~ChildProcess();

  bool has_ended() const { return has_ended_; }
  void signal(int number) const;

  // Waits for it to end, and tells whether its exit status was 0.
  bool succeeds();

 private:
  pid_t id_ = 0;
  std::atomic<bool> has_ended_ = false;
  bool has_succeeded_ = false;
  std::thread parent_;
};

}  // namespace riffle::test
