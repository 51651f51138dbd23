#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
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

  Kind kind() const { return kind_; }
  bool is_nil() const { return kind() == Kind::nil; }

  int64_t integer() const;          // Also of a string of digits.
  std::string_view string() const;  // Also an error's text.
  std::span<const Reply> array() const;
  const Reply& operator[](size_t index) const;

  // Throws the Error that an error reply stands for: `redis_full` for OOM, `unavailable` for a
  // refused account or a server that cannot serve, and otherwise `internal`.
  const Reply& checked() const;

  // The first word of an error, such as "MOVED". Empty for any other reply.
  std::string_view error_word() const;

 private:
  friend class Replies;

  void expect(Kind kind) const;

  Kind kind_ = Kind::nil;
  uint32_t size_ = 0;
  union {
    int64_t integer_ = 0;
    const char* bytes_;
    Reply* elements_;
  };
};

// The replies to a pipeline, in its order. It owns their bytes.
class Replies {
 public:
  Replies();
  explicit Replies(size_t size);  // All nil.
  Replies(Replies&&) noexcept;
  Replies& operator=(Replies&&) noexcept;
  ~Replies();

  size_t size() const { return all_.size(); }
  const Reply& operator[](size_t index) const;
  const Reply* begin() const { return all_.data(); }
  const Reply* end() const { return all_.data() + all_.size(); }

  // For filling it in. What these make lives as long as this does.
  Reply& place(size_t index) { return all_[index]; }
  static void set_lost(Reply& reply);
  static void set_integer(Reply& reply, int64_t integer);
  void set_text(Reply& reply, Reply::Kind kind, std::string_view text);
  void set_unavailable(Reply& reply, std::string_view reason);
  std::span<Reply> set_array(Reply& reply, size_t size);

 private:
  struct Arena;

  std::span<Reply> allocate(size_t size);

  std::unique_ptr<Arena> arena_;
  std::span<Reply> all_;
};

}  // namespace riffle::redis
