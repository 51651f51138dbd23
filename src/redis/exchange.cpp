#include "redis/exchange.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "riffle/error.h"

namespace riffle::redis {

Exchange::Exchange(Topology& topology, const Pipeline& pipeline, Call& call, Terms terms)
    : topology_(topology),
      call_(call),
      terms_(terms),
      dispatch_(pipeline, terms.keyless_slot),
      replies_(pipeline.size()) {
  if (!dispatch_.is_finished()) {
    send_attempt();
  }
}

Replies Exchange::finish() {
  Backoff backoff(call_.deadline);
  while (true) {
    for (Flight& flight : flights_) {
      receive(flight);
    }
    flights_.clear();
    if (!unconfirmed_.empty()) {
      throw Error(ErrorCode::outcome_unknown,
                  fmt::format("the write may not outlive a failover: {}", unconfirmed_));
    }
    if (dispatch_.is_finished()) {
      return std::move(replies_);
    }
    const std::optional<Clock::duration> pause = backoff.after(setback_, Clock::now());
    if (is_refused_ || !pause) {
      return give_up();
    }
    std::this_thread::sleep_for(*pause);
    send_attempt();
  }
}

void Exchange::send_attempt() {
  setback_ = Setback::detour;
  try {
    layout_ = topology_.layout(call_.deadline);
    for (Batch& batch : dispatch_.plan(*layout_)) {
      send(std::move(batch));
    }
  } catch (const ConnectionError& error) {
    setback_ = Setback::unreachable;
    complaint_ = fmt::format("Redis at {} is unavailable: {}", topology_.address(), error.what());
  } catch (const Error& error) {
    is_refused_ = true;
    complaint_ = error.what();
  }
  call_.round_trips += flights_.empty() ? 0 : 1;
}

void Exchange::send(Batch batch) {
  Flight flight{std::move(batch), nullptr};
  const Address& node = flight.batch.node;
  try {
    flight.connection = connect(node);
    if (call_.expired()) {
      topology_.pool().give_back(std::move(flight.connection));
      return;
    }
    std::string scratch;
    flight.connection->send(dispatch_.encode(flight.batch, scratch), patience_with(node));
    flights_.push_back(std::move(flight));
  } catch (const ConnectionError& error) {
    on_broken(flight, error);
  }
}

// A read on a connection that turns out closed is just sent again. A write could not be.
std::unique_ptr<Connection> Exchange::connect(const Address& node) {
  Pool& pool = topology_.pool();
  std::unique_ptr<Connection> connection = terms_.is_write
                                               ? pool.take_open(node, patience_with(node))
                                               : pool.take(node, patience_with(node));
  if (connection->is_replica() && !connection->in_cluster()) {
    throw ConnectionError("it is a replica, and only a master has every acknowledged write");
  }
  return connection;
}

void Exchange::receive(Flight& flight) {
  const Address& node = flight.batch.node;
  const Patience patience = patience_with(node);
  bool has_run = false;
  bool is_deposed = false;
  try {
    for (; flight.answered < flight.batch.commands.size(); ++flight.answered) {
      const Verdict verdict = receive_reply(flight, patience);
      has_run |= verdict == Verdict::settled;
      is_deposed |= verdict == Verdict::deposed;
    }
    if (has_run && terms_.wait_replicas > 0) {
      await_replicas(*flight.connection, patience);
    }
  } catch (const ConnectionError& error) {
    on_broken(flight, error);
    return;
  }
  if (is_deposed) {
    topology_.pool().forget(node);  // Its name may now lead to another server.
  } else {
    topology_.pool().give_back(std::move(flight.connection));
  }
}

Verdict Exchange::receive_reply(Flight& flight, const Patience& patience) {
  const Address& node = flight.batch.node;
  const size_t command = flight.batch.commands[flight.answered];
  Reply& reply = replies_.place(command);
  if (dispatch_.is_asking(command)) {
    flight.connection->receive(replies_, reply, patience);
  }
  flight.connection->receive(replies_, reply, patience);

  const Verdict verdict = dispatch_.on_reply(command, reply, node);
  if (verdict == Verdict::moved || verdict == Verdict::deposed) {
    topology_.doubt(node);
  }
  if (verdict != Verdict::settled) {
    const bool must_wait = verdict == Verdict::wait || verdict == Verdict::deposed;
    note(must_wait ? Setback::delay : Setback::detour, node, reply.string());
  }
  return verdict;
}

// WAIT covers the writes of its own connection. It is given less time than is left, so that its
// count comes back.
void Exchange::await_replicas(Connection& connection, const Patience& patience) {
  const auto left =
      std::chrono::duration_cast<std::chrono::milliseconds>(call_.deadline - Clock::now());
  Pipeline wait;
  wait.command("WAIT").arg(terms_.wait_replicas).arg(std::max<int64_t>(left.count() * 3 / 4, 1));
  const Replies replies = connection.ask(wait, patience);
  ++call_.round_trips;
  if (replies[0].kind() == Reply::Kind::error) {
    throw ConnectionError(std::string(replies[0].string()));
  }
  if (replies[0].integer() < terms_.wait_replicas) {
    unconfirmed_ =
        fmt::format("{} of {} replicas of Redis at {} confirmed it in time", replies[0].integer(),
                    terms_.wait_replicas, connection.address().to_string());
  }
}

// A master that hangs closes no connection, so silence is the only sign of its failover.
Patience Exchange::patience_with(const Address& node) {
  if (!layout_->is_supervised) {
    return {call_.deadline};
  }
  return {call_.deadline, [this, &node] {
            topology_.doubt(node);
            return !layout_->has_master(node) || topology_.layout(call_.deadline)->has_master(node);
          }};
}

void Exchange::on_broken(const Flight& flight, const ConnectionError& error) {
  const Address& node = flight.batch.node;
  const bool was_sent = flight.connection != nullptr;
  topology_.pool().forget(node);
  topology_.doubt(node);
  note(was_sent || layout_->is_supervised ? Setback::delay : Setback::unreachable, node,
       error.what());
  for (const size_t command : std::span(flight.batch.commands).subspan(flight.answered)) {
    if (was_sent && terms_.is_write) {
      Replies::set_lost(replies_.place(command));
      dispatch_.settle(command);
    } else {
      dispatch_.reroute(command);
    }
  }
  if (was_sent && terms_.wait_replicas > 0) {
    unconfirmed_ =
        fmt::format("Redis at {} did not confirm it: {}", node.to_string(), error.what());
  }
}

void Exchange::note(Setback setback, const Address& node, std::string_view cause) {
  if (setback >= setback_ && !is_refused_) {
    setback_ = setback;
    complaint_ = fmt::format("Redis at {} is unavailable: {}", node.to_string(), cause);
  }
}

Replies Exchange::give_up() {
  if (complaint_.empty()) {
    complaint_ = fmt::format("the timeout ran out before Redis at {} had done all that was asked",
                             topology_.address());
  }
  if (!terms_.is_write) {
    throw Error(ErrorCode::unavailable, complaint_);
  }
  for (size_t command = 0; command < replies_.size(); ++command) {
    if (!dispatch_.is_settled(command)) {
      replies_.set_unavailable(replies_.place(command), complaint_);
    }
  }
  return std::move(replies_);
}

}  // namespace riffle::redis
