#include "sql/driver.h"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <climits>

namespace riffle::sql {

Error database_error(const Url& url, std::string_view cause) {
  return {ErrorCode::unavailable,
          fmt::format("the database {}: {}", url.to_string(), cause.substr(0, cause.find('\n')))};
}

bool wait_for_socket(int socket, short events, std::chrono::milliseconds timeout) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + timeout;
  pollfd request{.fd = socket, .events = events, .revents = 0};
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const int ready =
        ::poll(&request, 1, static_cast<int>(std::clamp<int64_t>(left.count(), 0, INT_MAX)));
    if (ready >= 0 || errno != EINTR) {
      return ready > 0;
    }
  }
}

}  // namespace riffle::sql
