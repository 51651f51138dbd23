#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <stdexcept>
#include <string_view>

#include "redis/call.h"

namespace riffle::redis {

// A connection failed, and another might not. The message is the cause alone, without the address.
// Never leaves this folder.
class ConnectionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// How long to wait for a server.
struct Patience {
  Clock::time_point deadline;

  // If set, it is asked after each second of silence, and false ends the wait.
  std::function<bool()> keep_waiting{};
};

// Bytes to and from one server. Calls block, and throw ConnectionError.
class Stream {
 public:
  virtual ~Stream() = default;

  virtual void write(std::string_view bytes, const Patience& patience) = 0;

  // Reads at least one byte.
  virtual size_t read_some(std::span<char> buffer, const Patience& patience) = 0;

  // Whether the server has neither spoken nor hung up. Does not block.
  virtual bool is_quiet() const = 0;
};

}  // namespace riffle::redis
