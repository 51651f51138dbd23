#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>

namespace riffle::test {

// Stands between clients and one loopback server, and spoils the requests that it is told to.
// Like a simple real proxy, it reads nothing more from either side until it has passed on what it
// has. Thread-safe.
class Proxy {
 public:
  enum class Fault {
    none,
    delay_reply,   // The reply comes, late.
    drop_reply,    // The server gets the request, and the client nothing until it hangs up.
    cut_reply,     // The connection breaks halfway through the reply.
    cut_request,   // The connection breaks halfway through the request.
    late_request,  // The connection breaks, and a while later the server gets the request.
  };

  static constexpr std::chrono::milliseconds kDelay{60};

  explicit Proxy(uint16_t server_port);
  ~Proxy();

  uint16_t port() const { return port_; }

  // Spoils the next `count` requests that contain `trigger`, after letting `spared` such
  // requests by. It replaces any earlier order.
  void spoil(Fault fault, std::string trigger, unsigned count = 1, unsigned spared = 0);

  // How many of those have yet to come.
  unsigned pending() const;

 private:
  struct Link;

  void accept_clients();
  void relay(int client, int server);
  Fault fault_for(std::string_view request);

  const uint16_t server_port_;
  const uint16_t port_;
  const int listener_;

  mutable std::mutex mutex_;
  Fault fault_ = Fault::none;
  std::string trigger_;
  unsigned pending_ = 0;
  unsigned spared_ = 0;

  std::thread acceptor_;
};

}  // namespace riffle::test
