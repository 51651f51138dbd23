#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "local/matching.h"
#include "model/schema.h"

namespace riffle::local {

// These are views into the snapshot.
struct FacetEntry {
  std::string_view value;
  uint64_t count = 0;

  // Of one record that was counted, if samples were asked for.
  std::string_view sample_id{};
  std::string_view sample_json{};  // Empty if the record is left in Redis.
};

// The `limit` most frequent values of the matches, ties by value.
std::vector<FacetEntry> count_facet(const Matches& matches, Column column, size_t limit,
                                    bool with_samples);

}  // namespace riffle::local
