#include "redis/socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string>
#include <system_error>

namespace riffle::redis {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kSilenceInterval(1000);

// For each address of a host, so that a dead one leaves time for the next.
constexpr milliseconds kConnectLimit(3000);

[[noreturn]] void throw_system_failure(int number) {
  throw ConnectionError(std::generic_category().message(number));
}

// The size of a transfer, which is 0 if it would have blocked.
size_t transferred(ssize_t result) {
  if (result < 0 && errno != EAGAIN && errno != EINTR) {
    throw_system_failure(errno);
  }
  return static_cast<size_t>(std::max<ssize_t>(result, 0));
}

class Socket final : public Stream {
 public:
  explicit Socket(int family)
      : descriptor_(::socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
    if (descriptor_ < 0) {
      throw_system_failure(errno);
    }
  }
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() override { ::close(descriptor_); }

  void connect(const sockaddr* address, socklen_t size, const Patience& patience) {
    if (::connect(descriptor_, address, size) == 0) {
      return;
    }
    if (errno != EINPROGRESS) {
      throw_system_failure(errno);
    }
    wait(POLLOUT,
         {std::min(patience.deadline, Clock::now() + kConnectLimit), patience.keep_waiting});
    int failure = 0;
    socklen_t failure_size = sizeof failure;
    ::getsockopt(descriptor_, SOL_SOCKET, SO_ERROR, &failure, &failure_size);
    if (failure != 0) {
      throw_system_failure(failure);
    }
  }

  // Probes keep address translators from forgetting an idle connection, and find a dead host.
  void tune_tcp() const {
    set_option(IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(IPPROTO_TCP, TCP_KEEPIDLE, 10);
    set_option(IPPROTO_TCP, TCP_KEEPINTVL, 2);
    set_option(IPPROTO_TCP, TCP_KEEPCNT, 3);
  }

  // A proxy may stop reading until its replies are read, so those are put aside meanwhile.
  void write(std::string_view bytes, const Patience& patience) override {
    while (true) {
      bytes.remove_prefix(
          transferred(::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL)));
      if (bytes.empty()) {
        return;
      }
      if ((wait(POLLIN | POLLOUT, patience) & POLLOUT) == 0) {
        std::array<char, 16384> buffer;
        early_.append(buffer.data(), receive(buffer));
      }
    }
  }

  size_t read_some(std::span<char> buffer, const Patience& patience) override {
    size_t size = early_.empty() ? 0 : take_early(buffer);
    while (size == 0) {
      wait(POLLIN, patience);
      size = receive(buffer);
    }
    return size;
  }

  bool is_quiet() const override {
    pollfd watched{descriptor_, POLLIN, 0};
    return ::poll(&watched, 1, 0) == 0;
  }

 private:
  void set_option(int level, int name, int value) const {
    ::setsockopt(descriptor_, level, name, &value, sizeof value);
  }

  // Returns the events that happened.
  int wait(short events, const Patience& patience) const {
    while (true) {
      const auto left = std::chrono::ceil<milliseconds>(patience.deadline - Clock::now());
      const milliseconds limit = std::clamp(left, milliseconds(0), kSilenceInterval);
      pollfd watched{descriptor_, events, 0};
      const int ready = ::poll(&watched, 1, static_cast<int>(limit.count()));
      if (ready > 0) {
        return watched.revents;
      }
      if (ready < 0 && errno != EINTR) {
        throw_system_failure(errno);
      }
      if (Clock::now() >= patience.deadline) {
        throw ConnectionError("it did not answer in time");
      }
      if (ready == 0 && patience.keep_waiting && !patience.keep_waiting()) {
        throw ConnectionError("it fell silent and is no longer a master");
      }
    }
  }

  size_t receive(std::span<char> buffer) const {
    const ssize_t result = ::recv(descriptor_, buffer.data(), buffer.size(), 0);
    if (result == 0) {
      throw ConnectionError("it closed the connection");
    }
    return transferred(result);
  }

  size_t take_early(std::span<char> buffer) {
    const size_t size = early_.copy(buffer.data(), buffer.size(), early_taken_);
    early_taken_ += size;
    if (early_taken_ == early_.size()) {
      std::string().swap(early_);
      early_taken_ = 0;
    }
    return size;
  }

  int descriptor_;
  std::string early_;  // What arrived during a write.
  size_t early_taken_ = 0;
};

std::unique_ptr<Stream> connect_unix(const std::string& path, const Patience& patience) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  if (path.size() >= sizeof address.sun_path) {
    throw_system_failure(ENAMETOOLONG);
  }
  path.copy(address.sun_path, path.size());
  auto socket = std::make_unique<Socket>(AF_UNIX);
  socket->connect(reinterpret_cast<const sockaddr*>(&address), sizeof address, patience);
  return socket;
}

std::unique_ptr<Stream> connect_tcp(const Address& address, const Patience& patience) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  const std::string port = std::to_string(address.port);
  if (const int failure = ::getaddrinfo(address.host.c_str(), port.c_str(), &hints, &found)) {
    throw ConnectionError(::gai_strerror(failure));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
  for (const addrinfo* candidate = found;; candidate = candidate->ai_next) {
    try {
      auto socket = std::make_unique<Socket>(candidate->ai_family);
      socket->connect(candidate->ai_addr, candidate->ai_addrlen, patience);
      socket->tune_tcp();
      return socket;
    } catch (const ConnectionError&) {
      if (candidate->ai_next == nullptr) {
        throw;
      }
    }
  }
}

}  // namespace

std::unique_ptr<Stream> connect_socket(const Address& address, const Patience& patience) {
  return address.is_unix() ? connect_unix(address.host, patience) : connect_tcp(address, patience);
}

}  // namespace riffle::redis
