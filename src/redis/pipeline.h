#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace riffle::redis {

// A Lua script. It is sent by its hash, and by its source where Redis does not know that.
class Script {
 public:
  explicit Script(std::string source);

  const std::string& source() const { return source_; }
  const std::string& sha1() const { return sha1_; }

 private:
  std::string source_;
  std::string sha1_;
};

// Commands to send together. It copies its arguments, and can be sent any number of times.
// Redirections can reorder commands, so none should depend on another's having run. The exception
// is a pipeline with MULTI, on a Redis that is not a Cluster: it is sent again whole or not at all.
class Pipeline {
 public:
  // Starts a command whose first argument is `key`, which routes it.
  Pipeline& command(std::string_view name, std::string_view key);

  // Starts a command without a key. It goes to any master.
  Pipeline& command(std::string_view name);

  // Starts a call of `script`, which must outlive the pipeline. The keys share one slot.
  Pipeline& script(const Script& script, std::span<const std::string> keys);

  // Adds an argument to the command last started.
  Pipeline& arg(std::string_view bytes);
  Pipeline& arg(std::integral auto number) { return arg(std::to_string(number)); }

  // Marks the command last started as one to do without, rather than wait for while its slot moves:
  // TRYAGAIN comes back as its reply.
  Pipeline& optional();

  // The number of commands.
  size_t size() const { return commands_.size(); }
  bool empty() const { return commands_.empty(); }

  // The key that routes a command.
  std::optional<std::string_view> key(size_t index) const;

  // All the commands, or one, as Redis reads them. Scripts go by hash.
  std::string_view encoded() const { return encoded_; }
  std::string_view encoded(size_t index) const;

  bool has_transaction() const { return has_transaction_; }
  bool is_optional(size_t index) const { return commands_[index].is_optional; }
  bool is_script(size_t index) const { return commands_[index].script != nullptr; }
  void append_with_source(std::string& out, size_t index) const;

 private:
  // Offsets are into encoded_.
  struct Command {
    size_t begin = 0;
    size_t words = 0;
    size_t key_end = 0;  // 0 without a key.
    size_t key_size = 0;
    const Script* script = nullptr;
    bool is_optional = false;
  };

  Pipeline& routing_key(std::string_view key);

  std::string encoded_;
  std::vector<Command> commands_;
  bool has_transaction_ = false;
};

}  // namespace riffle::redis
