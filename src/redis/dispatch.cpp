#include "redis/dispatch.h"

#include <algorithm>

namespace riffle::redis {
namespace {

// Of "MOVED 3999 HOST:PORT" or the same with ASK. An empty host is that of the node that said it.
std::optional<Address> redirection_in(std::string_view error, const Address& node) {
  std::optional<Address> target = Address::parse(error.substr(error.rfind(' ') + 1));
  if (target && target->host.empty()) {
    target->host = node.host;
  }
  return target;
}

}  // namespace

Dispatch::Dispatch(const Pipeline& pipeline, uint16_t keyless_slot)
    : pipeline_(pipeline),
      keyless_slot_(keyless_slot),
      commands_(pipeline.size()),
      unsettled_(pipeline.size()) {}

const Address& Dispatch::destination(size_t command, const Layout& layout) const {
  if (const std::optional<Address>& redirection = commands_[command].redirection) {
    return *redirection;
  }
  if (!layout.is_cluster()) {
    return layout.masters.front();
  }
  const std::optional<std::string_view> key = pipeline_.key(command);
  return layout.master_of(key ? slot_of(*key) : keyless_slot_);
}

std::vector<Batch> Dispatch::plan(const Layout& layout) {
  if (pipeline_.has_transaction() && !is_finished()) {
    commands_.assign(pipeline_.size(), {});
    unsettled_ = pipeline_.size();
  }
  std::vector<Batch> batches;
  for (size_t command = 0; command < commands_.size(); ++command) {
    if (is_settled(command)) {
      continue;
    }
    const Address& node = destination(command, layout);
    auto batch = std::find_if(batches.begin(), batches.end(),
                              [&](const Batch& other) { return other.node == node; });
    if (batch == batches.end()) {
      batch = batches.insert(batch, {node, {}});
      batch->commands.reserve(unsettled_);
    }
    batch->commands.push_back(command);
  }
  return batches;
}

std::string_view Dispatch::encode(const Batch& batch, std::string& scratch) const {
  const auto is_plain = [](const Command& command) {
    return !command.is_asking && !command.needs_source;
  };
  if (batch.commands.size() == commands_.size() &&
      std::all_of(commands_.begin(), commands_.end(), is_plain)) {
    return pipeline_.encoded();
  }
  scratch.clear();
  for (const size_t command : batch.commands) {
    if (is_asking(command)) {
      scratch += "*1\r\n$6\r\nASKING\r\n";
    }
    if (commands_[command].needs_source) {
      pipeline_.append_with_source(scratch, command);
    } else {
      scratch += pipeline_.encoded(command);
    }
  }
  return scratch;
}

Verdict Dispatch::on_reply(size_t command, const Reply& reply, const Address& node) {
  Command& state = commands_[command];
  const std::string_view word = reply.error_word();
  if (word == "NOSCRIPT" && pipeline_.is_script(command) && !state.needs_source) {
    state.needs_source = true;
    return Verdict::resend;
  }
  reroute(command);
  if (word == "MOVED" || word == "ASK") {
    state.redirection = redirection_in(reply.string(), node);
    state.is_asking = word == "ASK";
    return state.is_asking ? Verdict::resend : Verdict::moved;
  }
  if ((word == "TRYAGAIN" && !pipeline_.is_optional(command)) || word == "BUSY") {
    return Verdict::wait;
  }
  if (word == "CLUSTERDOWN" || word == "LOADING" || word == "READONLY" || word == "MASTERDOWN") {
    return Verdict::deposed;
  }
  settle(command);
  return Verdict::settled;
}

void Dispatch::reroute(size_t command) {
  commands_[command].redirection.reset();
  commands_[command].is_asking = false;
}

void Dispatch::settle(size_t command) {
  commands_[command].is_settled = true;
  --unsettled_;
}

}  // namespace riffle::redis
