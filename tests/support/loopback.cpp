#include "support/loopback.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <random>

namespace riffle::test {
namespace {

// A Cluster node also listens this far above its port.
constexpr uint16_t kClusterBusOffset = 10000;

// `attach` is bind or connect.
int open_socket(uint16_t port, int (*attach)(int, const sockaddr*, socklen_t)) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(port);
  const int socket = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  ::setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (attach(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    ::close(socket);
    return -1;
  }
  return socket;
}

bool is_free(uint16_t port) {
  const int probe = open_socket(port, ::bind);
  return probe >= 0 && ::close(probe) == 0;
}

}  // namespace

// These lie below the ports that Linux gives to outgoing connections, so none of those takes a
// server's port while it restarts.
uint16_t free_port() {
  std::random_device random;
  while (true) {
    const auto port = std::uniform_int_distribution<uint16_t>(12000, 21999)(random);
    if (is_free(port) && is_free(port + kClusterBusOffset)) {
      return port;
    }
  }
}

int listen_on_loopback(uint16_t port) {
  const int socket = open_socket(port, ::bind);
  if (socket >= 0) {
    ::listen(socket, SOMAXCONN);
  }
  return socket;
}

int connect_to_loopback(uint16_t port) {
  return open_socket(port, ::connect);
}

}  // namespace riffle::test
