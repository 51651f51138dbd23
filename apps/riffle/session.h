#pragma once

#include <optional>
#include <string>
#include <utility>

#include "private_server.h"
#include "riffle/client.h"
#include "settings.h"

namespace riffle::cli {

// A command's way to Redis: the one that the settings name, or else the private server, which it
// starts when first asked and keeps from stopping for as long as it lives.
class Session {
 public:
  explicit Session(Settings settings) : settings_(std::move(settings)) {}

  const Settings& settings() const { return settings_; }
  std::string data_folder() const { return settings_.data_folder.value_or("./riffle-data"); }

  // Whether Redis is the private server of a folder that has never had one.
  bool is_blank() const;

  // Lets url() and client() make that folder. Without this they throw `unknown_collection`, so that
  // a command that only reads leaves nothing behind.
  Session& allow_creation();

  std::string url();
  Client client(Engine default_engine = Engine::redis);

 private:
  Settings settings_;
  bool may_create_ = false;
  std::optional<PrivateServer> private_server_;
};

}  // namespace riffle::cli
