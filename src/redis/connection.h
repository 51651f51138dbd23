#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "redis/address.h"
#include "redis/decoder.h"
#include "redis/pipeline.h"
#include "redis/reply.h"
#include "redis/stream.h"
#include "redis/tls.h"
#include "redis/url.h"

namespace riffle::redis {

// A logged-in connection to one server, for one thread at a time. Any call can throw
// ConnectionError, after which the connection is of no use.
class Connection {
 public:
  // `tls` may be null. Throws `unavailable` if the server refuses the login.
  Connection(Address address, const Login& login, const Tls* tls, const Patience& patience);

  const Address& address() const { return address_; }

  // What the server said of itself when the connection opened.
  bool in_cluster() const { return mode_ == "cluster"; }
  bool is_sentinel() const { return mode_ == "sentinel"; }
  bool is_replica() const { return role_ == "replica"; }

  // False if the server hung up while the connection was idle.
  bool is_open() const { return stream_->is_quiet(); }

  void send(std::string_view commands, const Patience& patience);
  void receive(Replies& owner, Reply& reply, const Patience& patience);

  // Sends and receives, following no redirection.
  Replies ask(const Pipeline& pipeline, const Patience& patience);

 private:
  void log_in(const Login& login, const Patience& patience);
  void check_accepted(const Reply& reply, std::string_view complaint) const;

  Address address_;
  std::unique_ptr<Stream> stream_;
  Decoder decoder_;
  std::string mode_;
  std::string role_;
  std::array<char, 65536> buffer_;
};

}  // namespace riffle::redis
