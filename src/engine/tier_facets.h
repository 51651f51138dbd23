#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "archive/run.h"
#include "query/plan.h"

namespace riffle::engine {

// A facet's limit that cuts nothing off.
inline constexpr uint64_t kEveryValue = std::numeric_limits<uint32_t>::max();

// Turns the counts of every value in Redis into the plan's facets. Neither tier's most frequent
// values need be those of both, so nothing is cut off before the sum.
void add_archived_counts(std::vector<std::vector<ValueCount>>& facets, const Plan& plan,
                         archive::Run& archived);

}  // namespace riffle::engine
