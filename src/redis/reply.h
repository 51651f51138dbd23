#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace riffle::redis {

// One reply, or one element of one. It lives as long as its Replies, even if that is moved.
// Asking for what the reply is not throws `internal`.
class Reply {
 public:
  enum class Kind : uint8_t {
    nil,
    integer,
    string,  // A status too.
    array,
    error,
    lost,  // Only from Client::write: the command was sent, and may or may not have run.
  };

  Kind kind() const;
  bool is_nil() const { return kind() == Kind::nil; }

  int64_t integer() const;          // Also of a string of digits.
  std::string_view string() const;  // Also an error's text.
  std::span<const Reply> array() const;
  const Reply& operator[](size_t index) const;

  // Throws the Error that an error reply stands for: `redis_full` for OOM, `unavailable` for a
  // refused account or a server that cannot serve, and otherwise `internal`.
  const Reply& checked() const;
};

// The replies to a pipeline, in its order. It owns their bytes.
class Replies {
 public:
  size_t size() const;
  const Reply& operator[](size_t index) const;
  const Reply* begin() const;
  const Reply* end() const;
};

}  // namespace riffle::redis
