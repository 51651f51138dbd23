#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "redis/layout.h"
#include "redis/pipeline.h"
#include "redis/reply.h"

namespace riffle::redis {

// What a reply means for the command that got it.
enum class Verdict {
  settled,  // It is the answer.
  resend,   // Send it again at once: elsewhere for this once, or with its script's source.
  moved,    // Send it to another node, and the layout is out of date.
  wait,     // Send it again in a while.
  deposed,  // Send it again in a while, and this server may no longer be a master.
};

// The commands that go to one server in one attempt.
struct Batch {
  Address node;
  std::vector<size_t> commands;
};

// Decides where each command of a pipeline goes next, and in what form. It touches no socket.
// Only replies that Redis gives instead of running a command leave it unsettled, so following
// them never runs a write twice.
class Dispatch {
 public:
  // Commands without a key go to the master of `keyless_slot`.
  Dispatch(const Pipeline& pipeline, uint16_t keyless_slot);

  bool is_finished() const { return unsettled_ == 0; }
  bool is_settled(size_t command) const { return commands_[command].is_settled; }

  // Starts an attempt: the unsettled commands, by server.
  std::vector<Batch> plan(const Layout& layout);

  // The bytes to send, which may be kept in `scratch`.
  std::string_view encode(const Batch& batch, std::string& scratch) const;

  // Whether the reply to an ASKING comes before the command's own.
  bool is_asking(size_t command) const { return commands_[command].is_asking; }

  Verdict on_reply(size_t command, const Reply& reply, const Address& node);

  // Sends the command by the layout again, whatever a node said.
  void reroute(size_t command);

  void settle(size_t command);

 private:
  struct Command {
    std::optional<Address> redirection;
    bool is_asking = false;
    bool needs_source = false;
    bool is_settled = false;
  };

  const Address& destination(size_t command, const Layout& layout) const;

  const Pipeline& pipeline_;
  uint16_t keyless_slot_;
  std::vector<Command> commands_;
  size_t unsettled_;
};

}  // namespace riffle::redis
