#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "archive/snapshot.h"
#include "query/plan.h"
#include "redis/call.h"

namespace riffle::archive {

// A plan's archived matches, as one sorted run of order keys. It asks the database only what the
// tiers cannot tell. The plan and the call must outlive it.
class Run {
 public:
  enum class Side { before, after };

  Run(Archive archive, Tiers tiers, const Plan& plan, redis::Call& call)
      : snapshot_(archive, std::move(tiers)), plan_(plan), call_(call) {}

  const Snapshot& snapshot() const { return snapshot_; }

  uint64_t size();

  // Of the keys strictly on that side of `key`.
  bool may_have(Side side, std::string_view key) const;
  uint64_t count(Side side, std::string_view key);
  std::vector<Hit> nearest(Side side, std::string_view key, uint64_t limit);

  // `ranks` must lie within the run.
  std::vector<Hit> at(RankRange ranks);

  // Every value's count, in no order. A sample is the id of a record, and not yet its JSON.
  std::vector<ValueCount> count_values(const FacetPlan& facet);
  std::vector<std::string> records(const std::vector<std::string>& ids);

  // In no order.
  std::vector<std::string> all_keys();

 private:
  bool may_match(const Filter& filter) const;
  Filter beyond(Side side, std::string_view key) const;
  uint64_t count(const Filter& filter);
  std::vector<Hit> read(const Filter& filter, bool backwards, RankRange ranks);

  Snapshot snapshot_;
  const Plan& plan_;
  redis::Call& call_;
  std::optional<uint64_t> size_;
};

}  // namespace riffle::archive
