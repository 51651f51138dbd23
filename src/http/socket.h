#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace riffle::http {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

// A TCP connection whose calls never block.
class Socket {
 public:
  explicit Socket(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}

  int number() const { return descriptor_.number(); }

  // Each returns how many bytes it moved, perhaps 0, or nothing once the connection has ended.
  std::optional<size_t> receive(std::span<char> buffer) const;
  std::optional<size_t> send(std::string_view first, std::string_view second) const;

  // Safe from any thread. They wake whoever waits for the socket.
  void end_input() const;
  void end_output() const;

  // Makes closing the socket an error for the peer, not an end.
  void reset_on_close() const;

 private:
  Descriptor descriptor_;
};

class Listener {
 public:
  // `address` is HOST:PORT, with an IPv6 host in brackets. Throws `invalid_setting`.
  Listener(const std::string& address, bool loopback_only);

  int number() const { return descriptor_.number(); }
  uint16_t port() const;

  // Nothing if no client waits. Throws std::system_error if there is no room for one that does.
  std::optional<Socket> accept() const;

  // Refuses clients from now on. Safe from any thread.
  void stop() const;

 private:
  Descriptor descriptor_;
};

}  // namespace riffle::http
