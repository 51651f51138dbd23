#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "arguments.h"
#include "http/server.h"
#include "riffle/options.h"
#include "riffle/query.h"

namespace riffle::cli {

struct WarmQuery {
  std::string collection;
  Query query;
};

struct Settings {
  std::string redis_url;                   // Empty: the private server.
  std::optional<std::string> data_folder;  // Absent: the default, which `serve` does not create.
  std::chrono::milliseconds idle_timeout = std::chrono::minutes(10);
  std::chrono::milliseconds archive_interval = std::chrono::hours(1);
  std::optional<Engine> engine;  // Absent: the command's own default.
  Options options;
  http::ServerOptions server;
  std::vector<WarmQuery> warm;
};

// Takes each setting from its flag, or else its variable, or else the config file. Throws
// `invalid_setting`.
Settings load_settings(const Arguments& arguments);

}  // namespace riffle::cli
