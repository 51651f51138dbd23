#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "redis/call.h"
#include "redis/pipeline.h"
#include "redis/reply.h"
#include "riffle/options.h"

namespace riffle::redis {

class Exchange;
class Topology;

// Commands that have been sent. The pipeline, the call and the client must outlive it. A read may
// be dropped unfinished.
class PendingReplies {
 public:
  PendingReplies(PendingReplies&&) noexcept;
  PendingReplies& operator=(PendingReplies&&) noexcept;
  ~PendingReplies();

  // Waits for the replies, as Client::read or Client::write does.
  Replies finish();

 private:
  friend class Client;
  explicit PendingReplies(std::unique_ptr<Exchange> exchange);

  std::unique_ptr<Exchange> exchange_;
};

// One Redis: a server, a Sentinel's master or a Cluster. Thread-safe. It follows redirections and
// failovers, and reconnects. Error replies that are not about those come back as replies.
class Client {
 public:
  // Throws `invalid_setting`. Does not connect.
  Client(std::string_view url, const Options& options);
  ~Client();

  // For commands that are harmless to repeat. Throws `unavailable`.
  Replies read(const Pipeline& pipeline, Call& call);

  // The same in two halves, to work while Redis does.
  PendingReplies begin_read(const Pipeline& pipeline, Call& call);

  // Never repeats a command that may have run: its reply is Kind::lost. A command that certainly
  // did not run and could not be made to gets an error reply that checked() throws as
  // `unavailable`. With Options::wait_replicas, throws `outcome_unknown` if too few confirm.
  Replies write(const Pipeline& pipeline, Call& call);
  PendingReplies begin_write(const Pipeline& pipeline, Call& call);

  // For writes that are harmless to repeat: as read, but it waits for replicas as write does.
  Replies write_repeatable(const Pipeline& pipeline, Call& call);

  // The replies of each master to the same keyless commands, in an order that is stable for as long
  // as the topology is.
  std::vector<Replies> read_from_each_master(const Pipeline& pipeline, Call& call);

  // The same from one of them, by its place in that order, for commands such as SCAN.
  Replies read_from_master(size_t master, const Pipeline& pipeline, Call& call);

  // Whether the keys of one command must share a slot.
  bool is_cluster(Call& call);

  // For messages: where Redis is, without credentials.
  const std::string& address() const;

 private:
  std::unique_ptr<Topology> topology_;
  unsigned wait_replicas_;
};

}  // namespace riffle::redis
