#pragma once

#include <memory>
#include <string>
#include <vector>

#include "redis/backoff.h"
#include "redis/call.h"
#include "redis/dispatch.h"
#include "redis/topology.h"

namespace riffle::redis {

// Carries one pipeline to Redis and its replies back, in as many attempts as that takes. An attempt
// sends to every server before it waits for any, so that they work at the same time.
class Exchange {
 public:
  struct Terms {
    bool is_write = false;  // It must not run twice.
    unsigned wait_replicas = 0;
    uint16_t keyless_slot = 0;
  };

  // Sends the first attempt.
  Exchange(Topology& topology, const Pipeline& pipeline, Call& call, Terms terms);

  // A write has the contract of Client::write, and a read that of Client::read.
  Replies finish();

 private:
  // A batch that has been sent.
  struct Flight {
    Batch batch;
    std::unique_ptr<Connection> connection;
    size_t answered = 0;
  };

  void send_attempt();
  void send(Batch batch);
  std::unique_ptr<Connection> connect(const Address& node);
  void receive(Flight& flight);
  Verdict receive_reply(Flight& flight, const Patience& patience);
  void await_replicas(Connection& connection, const Patience& patience);
  Patience patience_with(const Address& node);

  void on_broken(const Flight& flight, const ConnectionError& error);
  void note(Setback setback, const Address& node, std::string_view cause);
  Replies give_up();

  Topology& topology_;
  Call& call_;
  const Terms terms_;
  Dispatch dispatch_;
  Replies replies_;

  // Of the current attempt.
  std::shared_ptr<const Layout> layout_;
  std::vector<Flight> flights_;
  Setback setback_ = Setback::detour;

  std::string complaint_;    // Why commands are unsettled.
  bool is_refused_ = false;  // Trying again would not help.
  std::string unconfirmed_;  // Why a write may be on too few replicas.
};

}  // namespace riffle::redis
