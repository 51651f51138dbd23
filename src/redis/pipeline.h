#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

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
// Redirections can reorder commands, so none should depend on another's having run.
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

  // The number of commands.
  size_t size() const;
  bool empty() const { return size() == 0; }
};

}  // namespace riffle::redis
