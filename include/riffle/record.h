#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "riffle/error.h"

namespace riffle {

// A record's id. For an `int` id, 42 and "42" are the same.
class Id {
 public:
  Id() = default;
  Id(std::integral auto number) : text_(std::to_string(number)) {}
  Id(std::string text) : text_(std::move(text)) {}
  Id(std::string_view text) : text_(text) {}
  Id(const char* text) : text_(text) {}

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

struct Record {
  Id id;
  std::string json;
  std::string version;  // Opaque and URL-safe. Every write gives a new one.

  // The write was skipped because of the schema's `version`, and only `id` is set.
  bool is_stale = false;
};

// What must hold of a record, atomically, for a write to it to happen.
struct Precondition {
  std::optional<std::string> version{};  // It exists, at this version.
  std::optional<bool> exists{};

  // It exists, and this accepts it. It may be asked more than once, and on another thread.
  std::function<bool(std::string_view json)> holds{};
};

// One write that brings a collection into step with its source.
struct Correction {
  std::string_view json{};  // The record to put; or empty, to delete the one with `id`.
  Id id{};
  Precondition precondition{};
};

struct Refusal {
  size_t index = 0;  // Into the records that were passed, from 0.
  ErrorCode code = ErrorCode::invalid_record;
  std::string cause;
};

struct WriteResult {
  uint64_t written = 0;
  uint64_t stale = 0;           // Skipped because of the schema's `version`.
  std::vector<Refusal> errors;  // By index.
};

}  // namespace riffle
