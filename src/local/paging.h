#pragma once

#include "local/matching.h"
#include "query/plan.h"

namespace riffle::local {

// The total, ranks, hits and around_rank of the plan's answer. A hit's JSON is empty if its record
// is left in Redis.
Answer read_page(const Matches& matches, const Plan& plan);

}  // namespace riffle::local
