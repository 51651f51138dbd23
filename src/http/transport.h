#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

#include "http/connection.h"
#include "http/message.h"
#include "http/socket.h"
#include "http/worker_pool.h"

namespace riffle::http {

struct TransportLimits {
  Clock::duration timeout;  // For a client that stalls.
  size_t blocked_calls;     // The handler may block in so many without holding up any other.
  size_t connections;       // Past it, a new one displaces the one that has stalled longest.
};

// Serves a listener's connections on its own threads.
//
// All workers wait on one epoll set, and the one that the kernel wakes reads, handles and answers
// the request: there is no queue, no hand-off between threads and no timer for a request. A socket
// is armed for one event at a time, so one worker has it at a time. One more thread, the
// supervisor, replaces workers that block and ends connections that are overdue.
class Transport {
 public:
  Transport(Listener listener, Handler& handler, const TransportLimits& limits);

  // Stops accepting, and gives the requests under way one timeout to finish.
  ~Transport();

  uint16_t port() const { return listener_.port(); }

 private:
  struct Slot {
    Slot(Socket socket, ConnectionContext& context) : connection(std::move(socket), context) {}

    Connection connection;
    std::mutex mutex;  // Orders one worker's turn before the next one's, as C++ sees it.
    std::list<Slot>::iterator place;
    bool is_displaced = false;
  };

  bool arm(int operation, int descriptor, uint32_t events, void* owner) const;
  void* wait() const;
  void accept();
  void make_room();
  void serve(Slot& slot);
  void close(Slot& slot);
  void supervise();
  bool sweep(bool cut_all);

  Listener listener_;
  ConnectionContext context_;
  const size_t max_connections_;
  Descriptor epoll_;
  Descriptor end_signal_;
  std::atomic<bool> is_accepting_ = false;
  std::mutex slots_mutex_;
  std::list<Slot> slots_;
  size_t displaced_ = 0;  // Slots that are on their way out.
  WorkerPool workers_;
  std::jthread supervisor_;
};

}  // namespace riffle::http
