#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

#include "http/message.h"
#include "http/socket.h"
#include "http/wire.h"

namespace riffle::http {

using Clock = std::chrono::steady_clock;

// What all the connections of one server share.
struct ConnectionContext {
  Handler& handler;
  Clock::duration timeout;
  std::atomic<bool> is_stopping = false;
  std::atomic<size_t> held_body_bytes = 0;
};

// One client's requests and responses, in turn. It never waits for the client: it keeps its place
// and says what it waits for. It reads nothing while a response is unsent, so a client that does
// not read costs one response of memory.
class Connection {
 public:
  enum class Next { input, output, close };

  Connection(Socket socket, ConnectionContext& context);
  ~Connection();

  int number() const { return socket_.number(); }

  // Does what can be done now. One thread at a time. Blocks only in the handler.
  Next advance();

  // The rest are safe from any thread.

  // When the client last made progress. The end of time while the handler is at work.
  Clock::time_point waiting_since() const { return waiting_since_; }

  // Wakes the connection to close if its client is overdue, or is idle while the server stops.
  void enforce_deadline(Clock::time_point now) const;

  // Wakes it to close in any case.
  void cut() const;

 private:
  enum class Phase {
    idle,
    receiving,
    handling,
    sending,
    draining,  // Closing with input unread would destroy the response on its way.
  };

  void enter(Phase phase);
  bool is_overdue(Phase phase, Clock::time_point now) const;
  bool receive();
  void read_request();
  void await_body();
  void begin_response(Response response);
  void frame_part();
  std::optional<Next> send_response();
  std::optional<Next> end_response();
  void release_body();

  Socket socket_;
  ConnectionContext& context_;
  std::atomic<Phase> phase_;
  std::atomic<Clock::time_point> waiting_since_;

  std::string input_;  // Received, and not yet parsed.
  RequestParser parser_;
  std::optional<size_t> max_body_bytes_;  // Set once the handler has admitted the head.
  size_t held_body_bytes_ = 0;

  Framing framing_;
  Response response_;
  std::string prefix_;  // What goes before the response's body: its head, or a chunk's size.
  size_t sent_ = 0;     // Of the prefix and the body together.
};

}  // namespace riffle::http
