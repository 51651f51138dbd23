#include "session.h"

#include <fmt/core.h>

namespace riffle::cli {

bool Session::is_blank() const {
  return settings_.redis_url.empty() && !DataFolder::is_used(data_folder());
}

Session& Session::allow_creation() {
  may_create_ = true;
  return *this;
}

std::string Session::url() {
  if (!settings_.redis_url.empty()) {
    return settings_.redis_url;
  }
  if (!may_create_ && is_blank()) {
    throw Error(ErrorCode::unknown_collection,
                fmt::format("there are no collections in {}; import one, or say where they are "
                            "with --redis or --data-dir",
                            data_folder()));
  }
  if (!private_server_) {
    private_server_.emplace(data_folder(), settings_.idle_timeout);
  }
  return private_server_->url();
}

Client Session::client(Engine default_engine) {
  Options options = settings_.options;
  options.engine = settings_.engine.value_or(default_engine);
  return Client(url(), options);
}

}  // namespace riffle::cli
