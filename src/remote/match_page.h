#pragma once

#include "query/plan.h"
#include "redis/call.h"
#include "remote/matches.h"
#include "store/store.h"

namespace riffle::remote {

// Answers the plan from its matches, which it reorders but does not sort. Can throw LogGap.
Answer page_of_matches(Matches& found, const Plan& plan, const store::Store& store,
                       redis::Call& call);

}  // namespace riffle::remote
