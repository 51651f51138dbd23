#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "data_folder.h"
#include "descriptor.h"

namespace riffle::cli {

// One command's use of a folder's redis-server. The server outlives the command, so that the next
// finds the data loaded, and its keeper (`riffle keep`) stops it once it has been idle for long
// enough.
class PrivateServer {
 public:
  // Starts the server unless it runs, and waits until it has loaded its data.
  PrivateServer(const std::filesystem::path& folder, std::chrono::milliseconds idle_timeout);

  std::string url() const;

  // Returns whether it was running. Throws `conflict` while a command uses it.
  static bool stop(const std::filesystem::path& path);

 private:
  void await_server(std::chrono::milliseconds idle_timeout) const;
  std::optional<pid_t> start_keeper(std::chrono::milliseconds idle_timeout) const;
  [[noreturn]] void fail(std::string_view what_happened) const;

  DataFolder folder_;
  Descriptor users_lock_;
};

}  // namespace riffle::cli
