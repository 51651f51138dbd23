#include "redis/connection.h"

#include <fmt/core.h>

#include <utility>

#include "redis/socket.h"
#include "riffle/error.h"

namespace riffle::redis {

Connection::Connection(Address address, const Login& login, const Tls* tls,
                       const Patience& patience)
    : address_(std::move(address)), stream_(connect_socket(address_, patience)) {
  if (tls != nullptr) {
    stream_ = tls->secure(std::move(stream_), address_, patience);
  }
  log_in(login, patience);
}

void Connection::send(std::string_view commands, const Patience& patience) {
  stream_->write(commands, patience);
}

void Connection::receive(Replies& owner, Reply& reply, const Patience& patience) {
  while (!decoder_.take(owner, reply)) {
    decoder_.feed({buffer_.data(), stream_->read_some(buffer_, patience)});
  }
}

Replies Connection::ask(const Pipeline& pipeline, const Patience& patience) {
  send(pipeline.encoded(), patience);
  Replies replies(pipeline.size());
  for (size_t i = 0; i < replies.size(); ++i) {
    receive(replies, replies.place(i), patience);
  }
  return replies;
}

// Each step waits for its reply, since a server that turns a client away says why only once.
void Connection::log_in(const Login& login, const Patience& patience) {
  if (!login.user.empty() || !login.password.empty()) {
    Pipeline auth;
    auth.command("AUTH");
    if (!login.user.empty()) {
      auth.arg(login.user);
    }
    // Redis's own words are left out: some of its errors quote the arguments.
    check_accepted(ask(auth.arg(login.password), patience)[0], "refused the user name or password");
  }

  const Replies hello = ask(Pipeline().command("HELLO").arg(2), patience);
  if (hello[0].kind() == Reply::Kind::array) {
    for (size_t i = 0; i + 1 < hello[0].array().size(); i += 2) {
      if (hello[0][i].string() == "mode") {
        mode_ = hello[0][i + 1].string();
      } else if (hello[0][i].string() == "role") {
        role_ = hello[0][i + 1].string();
      }
    }
  } else if (hello[0].error_word() == "NOAUTH") {
    check_accepted(hello[0], "needs a password, and none was given");
  } else if (!hello[0].string().starts_with("ERR unknown command")) {  // Proxies lack HELLO.
    check_accepted(hello[0], fmt::format("refused the connection: {}", hello[0].string()));
  }

  if (login.database != 0) {
    const Replies selected = ask(Pipeline().command("SELECT").arg(login.database), patience);
    check_accepted(selected[0],
                   fmt::format("refused database {}: {}", login.database, selected[0].string()));
  }
}

void Connection::check_accepted(const Reply& reply, std::string_view complaint) const {
  if (reply.kind() != Reply::Kind::error) {
    return;
  }
  if (reply.error_word() == "BUSY" || reply.string().starts_with("ERR max number of clients")) {
    throw ConnectionError(std::string(reply.string()));
  }
  if (reply.error_word() == "DENIED") {
    complaint = "is in protected mode, and accepts only local connections";
  }
  throw Error(ErrorCode::unavailable,
              fmt::format("Redis at {} {}", address_.to_string(), complaint));
}

}  // namespace riffle::redis
