#include "http/transport.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <system_error>

namespace riffle::http {
namespace {

constexpr std::chrono::milliseconds kTick(10);
constexpr unsigned kTicksPerSweep = 10;

Descriptor checked(int descriptor) {
  if (descriptor < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start the HTTP service");
  }
  return Descriptor(descriptor);
}

}  // namespace

Transport::Transport(Listener listener, Handler& handler, const TransportLimits& limits)
    : listener_(std::move(listener)),
      context_{.handler = handler, .timeout = limits.timeout},
      max_connections_(limits.connections),
      epoll_(checked(epoll_create1(EPOLL_CLOEXEC))),
      end_signal_(checked(eventfd(0, EFD_CLOEXEC))),
      workers_([this] { return wait(); },
               [this](void* owner) {
                 owner == &listener_ ? accept() : serve(*static_cast<Slot*>(owner));
               },
               limits.blocked_calls) {
  arm(EPOLL_CTL_ADD, end_signal_.number(), EPOLLIN, nullptr);
  is_accepting_ = true;
  arm(EPOLL_CTL_ADD, listener_.number(), EPOLLIN | EPOLLONESHOT, &listener_);
  supervisor_ = std::jthread([this] { supervise(); });
}

Transport::~Transport() {
  context_.is_stopping = true;
  listener_.stop();
  supervisor_.join();
  eventfd_write(end_signal_.number(), 1);
}

bool Transport::arm(int operation, int descriptor, uint32_t events, void* owner) const {
  epoll_event event{.events = events, .data = {.ptr = owner}};
  return epoll_ctl(epoll_.number(), operation, descriptor, &event) == 0;
}

// One event at a time, so that none waits behind a request that blocks.
void* Transport::wait() const {
  epoll_event event{};
  while (epoll_wait(epoll_.number(), &event, 1, -1) != 1) {
  }
  return event.data.ptr;
}

void Transport::accept() {
  try {
    while (std::optional<Socket> socket = listener_.accept()) {
      const std::lock_guard lock(slots_mutex_);
      if (slots_.size() - displaced_ >= max_connections_) {
        make_room();
      }
      Slot& slot = slots_.emplace_front(std::move(*socket), context_);
      slot.place = slots_.begin();
      if (!arm(EPOLL_CTL_ADD, slot.connection.number(), EPOLLIN | EPOLLONESHOT, &slot)) {
        slots_.pop_front();
      }
    }
    arm(EPOLL_CTL_MOD, listener_.number(), EPOLLIN | EPOLLONESHOT, &listener_);
  } catch (const std::exception&) {
    is_accepting_ = false;  // Out of descriptors or memory, so trying again at once would spin.
  }
}

// Needs the lock.
void Transport::make_room() {
  const auto waiting_since = [](const Slot& slot) {
    return slot.is_displaced ? Clock::time_point::max() : slot.connection.waiting_since();
  };
  Slot& longest = *std::ranges::min_element(slots_, {}, waiting_since);
  if (waiting_since(longest) == Clock::time_point::max()) {
    return;
  }
  longest.connection.cut();
  longest.is_displaced = true;
  ++displaced_;
}

void Transport::serve(Slot& slot) {
  try {
    const std::lock_guard lock(slot.mutex);
    const Connection::Next next = slot.connection.advance();
    const uint32_t events = next == Connection::Next::input ? EPOLLIN : EPOLLOUT;
    if (next != Connection::Next::close &&
        arm(EPOLL_CTL_MOD, slot.connection.number(), events | EPOLLONESHOT, &slot)) {
      return;
    }
  } catch (const std::bad_alloc&) {
    slot.connection.cut();
  }
  close(slot);
}

void Transport::close(Slot& slot) {
  std::list<Slot> closed;  // Destroyed outside the lock.
  const std::lock_guard lock(slots_mutex_);
  displaced_ -= slot.is_displaced ? 1 : 0;
  closed.splice(closed.begin(), slots_, slot.place);
}

void Transport::supervise() {
  for (unsigned ticks = 1; !context_.is_stopping; ++ticks) {
    std::this_thread::sleep_for(kTick);
    workers_.tick();
    if (!is_accepting_.exchange(true)) {
      arm(EPOLL_CTL_MOD, listener_.number(), EPOLLIN | EPOLLONESHOT, &listener_);
    }
    if (ticks % kTicksPerSweep == 0) {
      sweep(false);
    }
  }
  const Clock::time_point end_of_grace = Clock::now() + context_.timeout;
  while (sweep(Clock::now() > end_of_grace)) {
    std::this_thread::sleep_for(kTick);
    workers_.tick();
  }
}

// Returns whether any connection is open.
bool Transport::sweep(bool cut_all) {
  const Clock::time_point now = Clock::now();
  const std::lock_guard lock(slots_mutex_);
  for (const Slot& slot : slots_) {
    if (cut_all) {
      slot.connection.cut();
    } else {
      slot.connection.enforce_deadline(now);
    }
  }
  return !slots_.empty();
}

}  // namespace riffle::http
