#pragma once

#include <stdexcept>
#include <stop_token>

namespace riffle::local {

// Ends background work that is no longer wanted.
class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("the local engine has stopped") {}
};

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) {
    throw Stopped();
  }
}

}  // namespace riffle::local
