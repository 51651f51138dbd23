#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "query/tier.h"
#include "store/stored_record.h"

namespace riffle::store {

// Each of its numbers after a space, or nothing before the shard's first move.
std::string tier_text(const Tier& tier);

// A point in one shard's history, and the stream id `offset-nonce` of the log entry that ends
// there. Equal positions mean equal contents, even across a restore or a failover.
struct Position {
  uint64_t offset = 0;  // The bytes logged so far.
  uint64_t nonce = 0;

  // The shard's head also holds its tier, so whoever reads Redis learns at no cost which archived
  // records go with what was read. A position parsed from a stream id lacks it.
  Tier tier{};

  static Position parse(std::string_view text);
  std::string stream_id() const;
  std::string to_string() const { return stream_id() + tier_text(tier); }

  bool operator==(const Position& other) const {
    return offset == other.offset && nonce == other.nonce;
  }
};

using Positions = std::vector<Position>;  // By shard.

Tiers tiers_at(const Positions& positions);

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
