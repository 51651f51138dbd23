#include "private_server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <array>
#include <cctype>
#include <cstdlib>
#include <thread>

#include "io/file.h"
#include "model/text.h"
#include "riffle/error.h"

namespace riffle::cli {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kPollInterval(2);

}  // namespace

PrivateServer::PrivateServer(const std::filesystem::path& folder,
                             std::chrono::milliseconds idle_timeout)
    : folder_(folder), users_lock_(folder_.open_file(DataFolder::kUsersLock)) {
  checked(flock(users_lock_.get(), LOCK_SH), "lock " + folder_.path().string());
  futimens(users_lock_.get(), nullptr);
  await_server(idle_timeout);
}

std::string PrivateServer::url() const {
  std::string url = "unix://";
  for (const char byte : folder_.socket_path()) {
    const bool is_plain = std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '/';
    url += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<uint8_t>(byte));
  }
  return url;
}

// Loading may take any time. Otherwise a server that holds the lock must answer soon.
void PrivateServer::await_server(std::chrono::milliseconds idle_timeout) const {
  constexpr std::chrono::seconds kLongestSilence(60);
  std::optional<pid_t> keeper;
  for (Clock::time_point heard = Clock::now(); Clock::now() - heard < kLongestSilence;) {
    const std::string reply = folder_.ask_server("PING").value_or("");
    if (reply.starts_with("+PONG")) {
      return;
    }
    if (reply.starts_with("-LOADING")) {
      heard = Clock::now();
    }
    if (!keeper) {
      keeper = start_keeper(idle_timeout);
    } else if (waitpid(*keeper, nullptr, WNOHANG) != 0) {
      fail("did not start");
    }
    std::this_thread::sleep_for(kPollInterval);
  }
  fail("does not answer");
}

// The keeper gets the server lock, already held, as its standard input. It gets no other descriptor
// of ours: whoever reads this command's output must see it end when the command does.
std::optional<pid_t> PrivateServer::start_keeper(std::chrono::milliseconds idle_timeout) const {
  const Descriptor server_lock = folder_.open_file(DataFolder::kServerLock);
  if (flock(server_lock.get(), LOCK_EX | LOCK_NB) != 0) {
    return std::nullopt;
  }
  const Descriptor log = folder_.open_file(DataFolder::kLog);
  checked(ftruncate(log.get(), 0), "empty the private server's log");
  checked(fcntl(log.get(), F_SETFL, O_APPEND), "append to the private server's log");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, server_lock.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log.get(), STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&actions, folder_.path().c_str());

  std::string program = std::filesystem::read_symlink("/proc/self/exe");
  std::string command = "keep";
  std::string timeout = fmt::format("--idle-timeout={}ms", idle_timeout.count());
  const std::array<char*, 4> words = {program.data(), command.data(), timeout.data(), nullptr};
  const char* search_path = std::getenv("PATH");
  std::string path = fmt::format("PATH={}", search_path != nullptr ? search_path : "/usr/bin");
  const std::array<char*, 2> environment = {path.data(), nullptr};
  pid_t keeper = 0;
  errno =
      posix_spawn(&keeper, program.c_str(), &actions, nullptr, words.data(), environment.data());
  const int result = errno == 0 ? 0 : -1;
  posix_spawn_file_actions_destroy(&actions);
  checked(result, "run " + program);
  return keeper;
}

void PrivateServer::fail(std::string_view what_happened) const {
  const std::string log_path = folder_.path() / DataFolder::kLog;
  const std::string log = io::File::open(log_path).read_to_end();
  const std::string_view lines = trimmed(log);
  throw Error(ErrorCode::unavailable,
              fmt::format("the private redis-server {}; {} ends: {}", what_happened, log_path,
                          lines.substr(lines.rfind('\n') + 1)));
}

bool PrivateServer::stop(const std::filesystem::path& path) {
  if (!DataFolder::is_used(path)) {
    return false;
  }
  const DataFolder folder(path);
  const Descriptor users_lock = folder.open_file(DataFolder::kUsersLock);
  const Descriptor server_lock = folder.open_file(DataFolder::kServerLock);
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(1);
  while (flock(users_lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (Clock::now() > deadline) {
      throw Error(
          ErrorCode::conflict,
          fmt::format("another riffle command is using {}; end it first", folder.path().string()));
    }
    std::this_thread::sleep_for(kPollInterval);
  }
  bool was_running = false;
  while (flock(server_lock.get(), LOCK_EX | LOCK_NB) != 0) {
    was_running = true;
    if (const std::optional<std::string> reply = folder.ask_server("SHUTDOWN");
        reply && reply->starts_with("-ERR")) {
      throw Error(ErrorCode::unavailable, "the private redis-server will not stop; see its log");
    }
    std::this_thread::sleep_for(kPollInterval);
  }
  return was_running;
}

}  // namespace riffle::cli
