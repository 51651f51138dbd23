#include "support/proxy.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <list>
#include <stdexcept>
#include <utility>

#include "support/loopback.h"

namespace riffle::test {
namespace {

// Empty once the other side has hung up.
std::string receive_some(int socket) {
  std::array<char, 65536> buffer;
  const ssize_t size = ::recv(socket, buffer.data(), buffer.size(), 0);
  return {buffer.data(), size > 0 ? static_cast<size_t>(size) : 0};
}

bool pass_on(int socket, std::string_view bytes) {
  return !bytes.empty() && ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL) ==
                               static_cast<ssize_t>(bytes.size());
}

std::string_view first_half(std::string_view bytes) {
  return bytes.substr(0, bytes.size() / 2);
}

// Each of these returns whether the link goes on.
bool relay_request(int client, int server, std::string_view request, Proxy::Fault fault) {
  if (fault == Proxy::Fault::cut_request) {
    pass_on(server, first_half(request));
    return false;
  }
  if (fault == Proxy::Fault::late_request) {
    ::shutdown(client, SHUT_RDWR);
    std::this_thread::sleep_for(Proxy::kDelay);
    pass_on(server, request);
    return false;
  }
  return pass_on(server, request);
}

bool relay_reply(int client, std::string_view reply, Proxy::Fault& fault) {
  if (fault == Proxy::Fault::cut_reply) {
    pass_on(client, first_half(reply));
    return false;
  }
  if (fault == Proxy::Fault::drop_reply) {
    return !reply.empty();
  }
  if (std::exchange(fault, Proxy::Fault::none) == Proxy::Fault::delay_reply) {
    std::this_thread::sleep_for(Proxy::kDelay);
  }
  return pass_on(client, reply);
}

}  // namespace

// One client's connection, and ours to the server for it.
struct Proxy::Link {
  Link(Proxy& proxy, int accepted)
      : client(accepted), server(connect_to_loopback(proxy.server_port_)), thread([this, &proxy] {
          if (server >= 0) {
            proxy.relay(client, server);
          }
          hang_up();
          has_ended = true;
        }) {}

  ~Link() {
    hang_up();
    thread.join();
    ::close(client);
    ::close(server);
  }

  void hang_up() const {
    ::shutdown(client, SHUT_RDWR);
    ::shutdown(server, SHUT_RDWR);
  }

  const int client;
  const int server;
  std::atomic<bool> has_ended = false;
  std::thread thread;
};

Proxy::Proxy(uint16_t server_port)
    : server_port_(server_port), port_(free_port()), listener_(listen_on_loopback(port_)) {
  if (listener_ < 0) {
    throw std::runtime_error("the proxy cannot listen");
  }
  acceptor_ = std::thread([this] { accept_clients(); });
}

Proxy::~Proxy() {
  ::shutdown(listener_, SHUT_RDWR);
  acceptor_.join();
  ::close(listener_);
}

void Proxy::spoil(Fault fault, std::string trigger, unsigned count, unsigned spared) {
  const std::lock_guard lock(mutex_);
  fault_ = fault;
  trigger_ = std::move(trigger);
  pending_ = count;
  spared_ = spared;
}

unsigned Proxy::pending() const {
  const std::lock_guard lock(mutex_);
  return pending_;
}

void Proxy::accept_clients() {
  std::list<Link> links;
  for (int client = 0; (client = ::accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
    links.remove_if([](const Link& link) { return link.has_ended.load(); });
    links.emplace_back(*this, client);
  }
}

void Proxy::relay(int client, int server) {
  Fault fault = Fault::none;
  for (bool is_open = true; is_open;) {
    std::array<pollfd, 2> sides = {{{server, POLLIN, 0}, {client, POLLIN, 0}}};
    ::poll(sides.data(), sides.size(), -1);
    if (sides[0].revents != 0) {
      is_open = relay_reply(client, receive_some(server), fault);
    } else if (sides[1].revents != 0) {
      const std::string request = receive_some(client);
      fault = fault == Fault::none ? fault_for(request) : fault;
      is_open = relay_request(client, server, request, fault);
    }
  }
}

Proxy::Fault Proxy::fault_for(std::string_view request) {
  const std::lock_guard lock(mutex_);
  if (pending_ == 0 || request.empty() || request.find(trigger_) == std::string_view::npos) {
    return Fault::none;
  }
  if (spared_ > 0) {
    --spared_;
    return Fault::none;
  }
  --pending_;
  return fault_;
}

}  // namespace riffle::test
