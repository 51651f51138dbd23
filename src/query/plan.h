#pragma once

// What an engine is asked, and what it answers.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/schema.h"
#include "query/filter.h"
#include "query/tier.h"

namespace riffle {

// Ranks count the matches in sort order, from 0. `end` is exclusive.
struct RankRange {
  uint64_t begin = 0;
  uint64_t end = 0;

  uint64_t size() const { return end - begin; }
};

// Which of the ordered matches a query wants.
struct Window {
  enum class Kind { offset, after, before, around };

  Kind kind = Kind::offset;
  uint64_t offset = 0;  // Below 2^63.
  uint64_t limit = 0;
  std::string pivot;  // For after and before, a well-formed order key. For around, an id.

  // `pivot_rank` counts the matches whose key is below the pivot's, and for `after` equal to it
  // too. The result lies within [0, total].
  RankRange ranks(uint64_t total, uint64_t pivot_rank) const;
};

struct FacetPlan {
  Column column = kIdColumn;
  uint64_t limit = 0;
  std::optional<Filter> filter;  // What to count under, where that is not the plan's filter.
};

// A query bound to a schema. Its filters are canonical.
struct Plan {
  Filter filter;
  Sort sort;
  std::string identity;  // Of the filter and sort: see query/canonical.h.
  Window window;
  std::vector<FacetPlan> facets;
  std::chrono::nanoseconds max_staleness{};
  bool explain = false;
};

struct Hit {
  std::string key;  // Its order key.
  std::string json;
};

struct ValueCount {
  std::string value;
  uint64_t count = 0;
  std::string sample;  // For a text field only: the JSON of one of the records counted.
};

// All of it describes one snapshot of each shard.
struct Answer {
  uint64_t total = 0;
  RankRange ranks;        // From Window::ranks.
  std::vector<Hit> hits;  // The matches at those ranks.

  // For around: the record's rank. Absent if it is no match, and then nothing else is read.
  std::optional<uint64_t> around_rank;

  // For each FacetPlan: most frequent first, ties by value, cut to its limit.
  std::vector<std::vector<ValueCount>> facets;

  Tiers tiers;  // What the archive held at that snapshot.

  std::string source;  // As Explanation::source.
  std::string steps;   // As Explanation::plan. Only needed if the plan says `explain`.
};

}  // namespace riffle
