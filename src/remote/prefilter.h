#pragma once

#include "model/schema.h"
#include "query/plan.h"
#include "store/prefilter.h"

namespace riffle::remote {

// Passes every row that the plan matches or that one of its facets counts, and maybe others.
store::Prefilter prefilter_for(const Plan& plan, const Schema& schema);

}  // namespace riffle::remote
