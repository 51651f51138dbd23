#include "redis/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <thread>
#include <utility>

#include "redis/backoff.h"
#include "redis/exchange.h"
#include "redis/topology.h"
#include "riffle/error.h"

namespace riffle::redis {
namespace {

std::shared_ptr<const Layout> await_layout(Topology& topology, const Call& call) {
  Backoff backoff(call.deadline);
  while (true) {
    try {
      return topology.layout(call.deadline);
    } catch (const ConnectionError& error) {
      const std::optional<Clock::duration> pause =
          backoff.after(Setback::unreachable, Clock::now());
      if (!pause) {
        throw Error(ErrorCode::unavailable, fmt::format("Redis at {} is unavailable: {}",
                                                        topology.address(), error.what()));
      }
      std::this_thread::sleep_for(*pause);
    }
  }
}

uint16_t first_slot_of(const Layout& layout, size_t master) {
  const auto found = std::find(layout.owners.begin(), layout.owners.end(), master);
  return static_cast<uint16_t>(found - layout.owners.begin());
}

}  // namespace

PendingReplies::PendingReplies(std::unique_ptr<Exchange> exchange)
    : exchange_(std::move(exchange)) {}
PendingReplies::PendingReplies(PendingReplies&&) noexcept = default;
PendingReplies& PendingReplies::operator=(PendingReplies&&) noexcept = default;
PendingReplies::~PendingReplies() = default;

Replies PendingReplies::finish() {
  return exchange_->finish();
}

Client::Client(std::string_view url, const Options& options)
    : topology_(std::make_unique<Topology>(Url::parse(url), options)),
      wait_replicas_(options.wait_replicas) {}

Client::~Client() = default;

Replies Client::read(const Pipeline& pipeline, Call& call) {
  return Exchange(*topology_, pipeline, call, {}).finish();
}

PendingReplies Client::begin_read(const Pipeline& pipeline, Call& call) {
  return PendingReplies(std::make_unique<Exchange>(*topology_, pipeline, call, Exchange::Terms{}));
}

Replies Client::write(const Pipeline& pipeline, Call& call) {
  return begin_write(pipeline, call).finish();
}

PendingReplies Client::begin_write(const Pipeline& pipeline, Call& call) {
  const Exchange::Terms terms{.is_write = true, .wait_replicas = wait_replicas_};
  return PendingReplies(std::make_unique<Exchange>(*topology_, pipeline, call, terms));
}

Replies Client::write_repeatable(const Pipeline& pipeline, Call& call) {
  return Exchange(*topology_, pipeline, call, {.wait_replicas = wait_replicas_}).finish();
}

// Each master is addressed by one of its slots, which leads to its successor after a failover.
std::vector<Replies> Client::read_from_each_master(const Pipeline& pipeline, Call& call) {
  const std::shared_ptr<const Layout> layout = await_layout(*topology_, call);
  const uint64_t round_trips = call.round_trips;
  std::list<Exchange> exchanges;
  for (size_t master = 0; master < layout->masters.size(); ++master) {
    exchanges.emplace_back(*topology_, pipeline, call,
                           Exchange::Terms{.keyless_slot = first_slot_of(*layout, master)});
  }
  call.round_trips = round_trips + 1;
  std::vector<Replies> replies;
  replies.reserve(exchanges.size());
  for (Exchange& exchange : exchanges) {
    replies.push_back(exchange.finish());
  }
  return replies;
}

Replies Client::read_from_master(size_t master, const Pipeline& pipeline, Call& call) {
  const std::shared_ptr<const Layout> layout = await_layout(*topology_, call);
  if (master >= layout->masters.size()) {
    throw Error(ErrorCode::unavailable, "the Redis at " + address() + " has lost a master");
  }
  return Exchange(*topology_, pipeline, call, {.keyless_slot = first_slot_of(*layout, master)})
      .finish();
}

bool Client::is_cluster(Call& call) {
  return await_layout(*topology_, call)->is_cluster();
}

const std::string& Client::address() const {
  return topology_->address();
}

}  // namespace riffle::redis
