#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace riffle::test {

using Headers = std::map<std::string, std::string>;

struct Reply {
  int status = 0;
  Headers headers;
  std::string body;
};

// One connection to a loopback port. Calls block, and throw if it breaks.
class HttpClient {
 public:
  // `headers` go with every request.
  explicit HttpClient(uint16_t port, Headers headers = {});
  HttpClient(HttpClient&&) noexcept;
  ~HttpClient();

  Reply call(std::string_view method, std::string_view target, std::string_view body = "",
             Headers headers = {});

  void send(std::string_view bytes);
  Reply receive(bool head_only = false);

  // Waits until the server ends the connection, and returns what came before.
  std::string receive_to_end();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace riffle::test
