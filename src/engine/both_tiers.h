#pragma once

#include <functional>

#include "archive/archive.h"
#include "query/plan.h"
#include "redis/call.h"

namespace riffle::engine {

using HotEngine = std::function<Answer(const Plan& plan)>;

// Answers the plan over Redis and the archive. If no archived record can match, that takes one
// question to `hot` and nothing more.
Answer answer_over_both_tiers(const Plan& plan, const HotEngine& hot,
                              const archive::Archive& archive, redis::Call& call);

}  // namespace riffle::engine
