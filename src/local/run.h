#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "local/matching.h"
#include "local/snapshot.h"
#include "query/plan.h"

namespace riffle::local {

// The matches of one segment, or the loose ones, in the plan's order.
class Run {
 public:
  struct Entry {
    std::string key;
    std::string_view json;  // Empty if the record is left in Redis.
  };

  virtual ~Run() = default;

  virtual size_t size() const = 0;
  virtual std::vector<Entry> read(RankRange ranks) = 0;
  virtual size_t count_below(std::string_view key, bool or_equal) = 0;

  // The order key of the match with that id.
  virtual std::optional<std::string> key_of(std::string_view id) const = 0;
};

// The arguments must outlive the run.
std::unique_ptr<Run> make_run(const SegmentMatches& matches, const Plan& plan);
std::unique_ptr<Run> make_run(std::span<const LooseRow* const> matches, const Plan& plan);

}  // namespace riffle::local
