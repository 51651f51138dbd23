#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "model/row.h"
#include "query/plan.h"
#include "store/scan.h"

namespace riffle::remote {

struct Match {
  std::string_view key;  // Its order key.
  uint32_t shard = 0;
};

struct FacetCount {
  std::string_view value;
  uint64_t count = 0;
  std::string_view sample_key;  // Of one of the rows counted.
};

// What a scan found, as of `positions`.
struct Matches {
  std::vector<Match> entries;                   // In no order.
  std::vector<std::vector<FacetCount>> facets;  // As Answer::facets.
  store::Positions positions;
  std::unique_ptr<std::pmr::monotonic_buffer_resource> bytes;  // Of all the views above.
};

// Checks rows against a plan, and keeps of each only what the answer needs.
class MatchCollector {
 public:
  MatchCollector(const Plan& plan, const store::Store& store);

  void add(size_t shard, const Row& row);

  // Replaces the rows of `changed` ids with those records, as store::Scan asks. Call it once.
  Matches finish(const store::Scan::Changed& changed, store::Positions positions);

 private:
  enum class Role : uint8_t { match, facets_only, superseded };
  using RowsByValue = boost::unordered_flat_map<std::string_view, std::vector<size_t>>;

  std::string_view keep(std::string_view bytes);
  std::vector<FacetCount> most_frequent(const RowsByValue& rows_by_value, uint64_t limit) const;

  const Plan& plan_;
  const store::Store& store_;
  std::unique_ptr<std::pmr::monotonic_buffer_resource> bytes_;
  std::vector<Match> rows_;
  std::vector<Role> roles_;          // By row.
  std::vector<RowsByValue> facets_;  // By facet.
  std::string key_;
};

}  // namespace riffle::remote
