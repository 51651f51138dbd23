#include "redis/reply.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory_resource>
#include <string>

#include "riffle/error.h"

namespace riffle::redis {
namespace {

// Opens the errors that this client makes up for commands that it could not run.
constexpr std::string_view kUnavailablePrefix = "UNAVAILABLE ";

// Redis gives these before a command, or a script, has written anything.
constexpr std::array<std::string_view, 10> kRefusalWords = {
    "NOAUTH",  "NOPERM",     "MISCONF",     "NOREPLICAS", "BUSY",
    "LOADING", "MASTERDOWN", "CLUSTERDOWN", "READONLY",   "TRYAGAIN"};

std::string_view name_of(Reply::Kind kind) {
  constexpr std::array<std::string_view, 6> kNames = {"nil",      "an integer", "a string",
                                                      "an array", "an error",   "a lost reply"};
  return kNames[static_cast<size_t>(kind)];
}

const Reply& element(std::span<const Reply> replies, size_t index) {
  if (index >= replies.size()) {
    throw Error(ErrorCode::internal, fmt::format("Redis gave {} replies where at least {} were due",
                                                 replies.size(), index + 1));
  }
  return replies[index];
}

}  // namespace

void Reply::expect(Kind kind) const {
  if (kind_ != kind) {
    checked();
    throw Error(ErrorCode::internal,
                fmt::format("Redis gave {} where {} was due", name_of(kind_), name_of(kind)));
  }
}

int64_t Reply::integer() const {
  if (kind_ == Kind::string) {
    int64_t parsed = 0;
    const auto [end, failure] = std::from_chars(bytes_, bytes_ + size_, parsed);
    if (failure == std::errc() && end == bytes_ + size_) {
      return parsed;
    }
  }
  expect(Kind::integer);
  return integer_;
}

std::string_view Reply::string() const {
  if (kind_ != Kind::error) {
    expect(Kind::string);
  }
  return {bytes_, size_};
}

std::span<const Reply> Reply::array() const {
  expect(Kind::array);
  return {elements_, size_};
}

const Reply& Reply::operator[](size_t index) const {
  return element(array(), index);
}

std::string_view Reply::error_word() const {
  if (kind_ != Kind::error) {
    return {};
  }
  std::string_view text(bytes_, size_);
  // Redis 6 wraps the error of a command that a script called.
  if (const size_t inner = text.find(": -");
      text.starts_with("ERR Error running script") && inner != std::string_view::npos) {
    text.remove_prefix(inner + 3);
  }
  return text.substr(0, text.find(' '));
}

const Reply& Reply::checked() const {
  if (kind_ == Kind::lost) {
    throw Error(ErrorCode::outcome_unknown,
                "Redis's reply to a write was lost, so the write may or may not have happened");
  }
  if (kind_ != Kind::error) {
    return *this;
  }
  const std::string_view text(bytes_, size_);
  if (text.starts_with(kUnavailablePrefix)) {
    throw Error(ErrorCode::unavailable, std::string(text.substr(kUnavailablePrefix.size())));
  }
  if (error_word() == "OOM") {
    throw Error(ErrorCode::redis_full,
                "Redis is out of memory and refuses writes: raise its maxmemory or remove data");
  }
  if (std::find(kRefusalWords.begin(), kRefusalWords.end(), error_word()) != kRefusalWords.end()) {
    throw Error(ErrorCode::unavailable, fmt::format("Redis refused a command: {}", text));
  }
  throw Error(ErrorCode::internal, fmt::format("Redis gave an error: {}", text));
}

// Small replies fit in the one allocation that holds this.
struct Replies::Arena {
  Arena() : memory(first.data(), first.size()) {}

  std::array<std::byte, 896> first;
  std::pmr::monotonic_buffer_resource memory;
};

Replies::Replies() = default;
Replies::Replies(size_t size) : arena_(std::make_unique<Arena>()), all_(allocate(size)) {}
Replies::Replies(Replies&&) noexcept = default;
Replies& Replies::operator=(Replies&&) noexcept = default;
Replies::~Replies() = default;

const Reply& Replies::operator[](size_t index) const {
  return element(all_, index);
}

std::span<Reply> Replies::allocate(size_t size) {
  Reply* replies = std::pmr::polymorphic_allocator<Reply>(&arena_->memory).allocate(size);
  std::uninitialized_default_construct_n(replies, size);
  return {replies, size};
}

void Replies::set_lost(Reply& reply) {
  reply.kind_ = Reply::Kind::lost;
}

void Replies::set_integer(Reply& reply, int64_t integer) {
  reply.kind_ = Reply::Kind::integer;
  reply.integer_ = integer;
}

void Replies::set_text(Reply& reply, Reply::Kind kind, std::string_view text) {
  auto* bytes = static_cast<char*>(arena_->memory.allocate(text.size(), 1));
  text.copy(bytes, text.size());
  reply.kind_ = kind;
  reply.size_ = static_cast<uint32_t>(text.size());
  reply.bytes_ = bytes;
}

void Replies::set_unavailable(Reply& reply, std::string_view reason) {
  set_text(reply, Reply::Kind::error, std::string(kUnavailablePrefix).append(reason));
}

std::span<Reply> Replies::set_array(Reply& reply, size_t size) {
  const std::span<Reply> elements = allocate(size);
  reply.kind_ = Reply::Kind::array;
  reply.size_ = static_cast<uint32_t>(size);
  reply.elements_ = elements.data();
  return elements;
}

}  // namespace riffle::redis
