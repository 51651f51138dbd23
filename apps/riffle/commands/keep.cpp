#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "commands/commands.h"
#include "data_folder.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

// The server shares standard input, and so the server lock. It stops if its keeper is killed.
pid_t start_redis_server() {
  const pid_t server = checked(fork(), "start a process");
  if (server != 0) {
    return server;
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // clang-format off
  execlp("redis-server", "redis-server",
         "--port", "0", "--unixsocket", DataFolder::kSocket, "--unixsocketperm", "700",
         "--appendonly", "yes", "--appendfsync", "no", "--auto-aof-rewrite-min-size", "512mb",
         "--save", "", "--rdbcompression", "no", nullptr);
  // clang-format on
  tell(fmt::format("cannot run redis-server: {}; install it, or name a Redis with --redis",
                   std::strerror(errno)));
  _exit(1);
}

// Redis is not left to do this. With "appendfsync always" each script of an import waits for the
// disk, and with "everysec" it acknowledges writes that it has put off while the disk is busy. With
// "no", a write is in the file before its reply, so only a crash of the whole machine can lose it.
void sync_append_only_files() {
  std::error_code ignored;  // Redis may be replacing them.
  for (const char* folder : {".", "appendonlydir"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
      if (entry.path().extension() != ".aof") {
        continue;
      }
      fdatasync(Descriptor(open(entry.path().c_str(), O_RDONLY | O_CLOEXEC)).get());
    }
  }
}

// If it says yes, it has taken the users lock for good, and new commands wait for the stop.
bool is_time_to_stop(const Descriptor& users_lock, std::chrono::milliseconds idle_timeout) {
  struct stat status {};
  checked(fstat(users_lock.get(), &status), "examine the users lock");
  if (status.st_nlink == 0) {
    return true;  // The folder was deleted.
  }
  if (flock(users_lock.get(), LOCK_EX | LOCK_NB) != 0) {
    futimens(users_lock.get(), nullptr);
    return false;
  }
  const auto last_use = std::chrono::system_clock::from_time_t(status.st_mtime);
  if (std::chrono::system_clock::now() - last_use >= idle_timeout) {
    return true;
  }
  flock(users_lock.get(), LOCK_UN);
  return false;
}

ExitStatus run_keep(const Arguments& /*arguments*/, Session& session) {
  struct stat lock {};
  struct stat input {};
  if (stat(DataFolder::kServerLock, &lock) != 0 || fstat(STDIN_FILENO, &input) != 0 ||
      lock.st_ino != input.st_ino) {
    refuse_usage("only Riffle itself runs this command");
  }
  if (lock.st_uid != geteuid()) {
    refuse_usage("only the owner of this data may start its server");
  }
  setsid();
  umask(S_IRWXG | S_IRWXO);
  const Descriptor users_lock = DataFolder(".").open_file(DataFolder::kUsersLock);

  sigset_t endings;
  sigemptyset(&endings);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT}) {
    sigaddset(&endings, signal);
  }
  sigprocmask(SIG_BLOCK, &endings, nullptr);
  const pid_t server = start_redis_server();

  const timespec interval{.tv_sec = 0, .tv_nsec = 500'000'000};
  while (waitpid(server, nullptr, WNOHANG) == 0) {
    const int signal = sigtimedwait(&endings, nullptr, &interval);
    sync_append_only_files();
    if (signal == SIGCHLD) {
      continue;
    }
    if (signal > 0 || is_time_to_stop(users_lock, session.settings().idle_timeout)) {
      kill(server, SIGTERM);
    }
  }
  return ExitStatus::success;
}

}  // namespace

Command keep_command() {
  return {"keep", "Runs the current folder's private server until it is idle", {}, "", run_keep};
}

}  // namespace riffle::cli
