#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "store/stored_record.h"

namespace riffle::store {

// A point in one shard's history, and the stream id `offset-nonce` of the log entry that ends
// there. Equal positions mean equal contents, even across a restore or a failover.
struct Position {
  uint64_t offset = 0;  // The bytes logged so far.
  uint64_t nonce = 0;

  static Position parse(std::string_view text);
  std::string to_string() const;

  bool operator==(const Position&) const = default;
};

using Positions = std::vector<Position>;  // By shard.

// An insert has no `before`, and a delete no `after`. These are views.
struct Change {
  std::string_view id;
  std::optional<StoredRecord> before;
  std::optional<StoredRecord> after;
};

using ChangeVisitor = std::function<void(size_t shard, const Change& change)>;

struct LogEntry {
  size_t shard = 0;
  Position end;
  uint64_t generation = 0;  // That its records fit.
  std::string_view body;
};

// The body of a log entry is its changes, end to end.
void append_change(std::string& body, std::string_view id, std::string_view before,
                   std::string_view after);
Change take_change(std::string_view& body);

// The log does not lead from one position to the other: it was trimmed, restored or lost. Whatever
// was derived from the first position must be rebuilt. Never leaves the library.
class LogGap : public std::runtime_error {
 public:
  LogGap() : std::runtime_error("the log no longer holds the changes that are needed") {}
};

}  // namespace riffle::store
