#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "redis/client.h"
#include "riffle/options.h"

namespace riffle::io {

// Visits the hashes whose keys match a pattern, on every master, except those under Riffle's
// prefix.
class HashScan {
 public:
  using Contents = std::span<const redis::Reply>;  // Fields and values in turn.

  // A hash too large to be a record is not fetched, and comes without contents.
  using Visitor = std::function<void(std::string_view key, const std::optional<Contents>&)>;

  HashScan(std::string_view url, const Options& options, std::string pattern);

  // Visits no key twice. Throws if a server restarts or fails over, as keys could then be missed.
  void run(const Visitor& visit);

 private:
  std::vector<std::string> server_runs();
  void fetch(const std::vector<std::string_view>& keys, const Visitor& visit);

  redis::Client redis_;
  std::chrono::milliseconds timeout_;
  std::string own_prefix_;
  std::string pattern_;
};

}  // namespace riffle::io
