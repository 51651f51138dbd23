#include "support/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <future>
#include <stdexcept>

namespace riffle::test {
namespace {

pid_t spawn(const std::vector<std::string>& words, const std::filesystem::path& log) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) {
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    const int output = ::open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    ::dup2(output, STDOUT_FILENO);
    ::dup2(output, STDERR_FILENO);
    if (::getppid() == parent) {
      ::execvp(arguments[0], arguments.data());
    }
    ::_exit(127);
  }
  return child;
}

}  // namespace

// Linux sends the death signal when the thread that forked ends, so that thread is one of our own.
// It leaves the child unreaped, so that the id stays ours to signal.
ChildProcess::ChildProcess(const std::vector<std::string>& words,
                           const std::filesystem::path& log) {
  std::promise<pid_t> spawned;
  std::future<pid_t> id = spawned.get_future();
  parent_ = std::thread([&, spawned = std::move(spawned)]() mutable {
    const pid_t child = spawn(words, log);
    spawned.set_value(child);
    siginfo_t end{};
    while (::waitid(P_PID, child, &end, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    has_succeeded_ = end.si_code == CLD_EXITED && end.si_status == 0;
    has_ended_ = true;
  });
  id_ = id.get();
  if (id_ < 0) {
    parent_.join();
    throw std::runtime_error("cannot start " + words.front());
  }
}

ChildProcess::~ChildProcess() {
  signal(SIGKILL);
  succeeds();
  ::waitpid(id_, nullptr, 0);
}

void ChildProcess::signal(int number) const {
  ::kill(id_, number);
}

bool ChildProcess::succeeds() {
  if (parent_.joinable()) {
    parent_.join();
  }
  return has_succeeded_;
}

}  // namespace riffle::test
