#pragma once

// What the transport and the service say to each other. Neither knows more of the other.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace riffle::http {

inline constexpr std::string_view kJsonType = "application/json";

inline constexpr size_t kMaxHeadBytes = size_t{64} << 10;
inline constexpr size_t kMaxBodyBytes = size_t{64} << 20;

// A header that was not sent is empty.
struct Request {
  std::string method;
  std::string target;  // Path and query, still percent-encoded.
  std::string host;
  std::string origin;
  std::string fetch_site;
  std::string authorization;
  std::string if_match;
  std::string if_none_match;
  std::string body;

  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
  std::string_view query() const {
    const size_t mark = target.find('?');
    return mark == std::string::npos ? "" : std::string_view(target).substr(mark + 1);
  }
};

struct Response {
  int status = 200;
  std::string_view content_type = kJsonType;
  std::string body{};
  std::string headers{};  // Whole lines.

  // If set, gives what follows `body`, each time the client has taken the part before. It returns
  // nothing at the end. If it throws, the transfer is aborted.
  std::function<std::string()> more{};

  // `value` must hold no line break.
  void add_header(std::string_view name, std::string_view value) {
    headers.append(name).append(": ").append(value).append("\r\n");
  }
};

// What to do about a body that has yet to arrive.
struct Admission {
  size_t max_body_bytes = kMaxBodyBytes;
  std::optional<Response> refusal{};
};

// Called from many threads at once.
class Handler {
 public:
  virtual ~Handler() = default;

  // Judges a request by its head, so that a doomed body is never held. A request that arrives all
  // at once skips this.
  virtual Admission admit(const Request& head) = 0;

  // May block.
  virtual Response respond(const Request& request) = 0;
};

}  // namespace riffle::http
