// The floor under any query's time: an HTTP server that makes one Redis round trip and returns a
// fixed page. It serves one connection at a time.
//
//   floor PORT REDIS_PORT PAGE_FILE

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "support/loopback.h"

namespace {

bool send_all(int socket, std::string_view bytes) {
  return send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

// On loopback, a short message that was sent at once arrives at once.
bool receive(int socket) {
  static std::array<char, 4096> buffer;
  return recv(socket, buffer.data(), buffer.size(), 0) > 0;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) {
    return 2;
  }
  std::ifstream file(arguments[3]);
  const std::string page(std::istreambuf_iterator<char>(file), {});
  const std::string response = fmt::format(
      "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
      page.size(), page);

  const int redis =
      riffle::test::connect_to_loopback(static_cast<uint16_t>(std::stoi(arguments[2])));
  const int listener =
      riffle::test::listen_on_loopback(static_cast<uint16_t>(std::stoi(arguments[1])));
  for (int client = 0; (client = accept(listener, nullptr, nullptr)) >= 0; close(client)) {
    while (receive(client)) {
      if (!send_all(redis, "*1\r\n$4\r\nPING\r\n") || !receive(redis)) {
        return 1;
      }
      send_all(client, response);
    }
  }
  return 1;
}
