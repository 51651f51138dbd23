#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "descriptor.h"

namespace riffle::cli {

// The folder of a private server. Two locks in it order everything that happens there, and as they
// are flock(2) locks, a process that is killed leaves neither behind:
//
//   kServerLock  is held for as long as the server or its keeper runs, so there is never a second.
//   kUsersLock   is shared by the commands that use the server. Whoever stops the server holds it
//                alone, so no command loses its server. The file's time is that of the latest use.
class DataFolder {
 public:
  static constexpr const char* kServerLock = "server.lock";
  static constexpr const char* kUsersLock = "users.lock";
  static constexpr const char* kSocket = "redis.sock";
  static constexpr const char* kLog = "redis.log";

  static bool is_used(const std::filesystem::path& path);

  // Makes it, for its owner alone, if it is missing.
  explicit DataFolder(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }

  // Likewise.
  Descriptor open_file(const char* name) const;

  // Short enough for a socket's address however deep the folder is, but only good in this process.
  std::string socket_path() const;

  // Sends the server one inline command, and returns the start of its reply. Absent if nothing
  // listens, and empty if the server hangs up or is silent for a second.
  std::optional<std::string> ask_server(std::string_view command) const;

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
};

}  // namespace riffle::cli
