#pragma once

#include <string>
#include <vector>

#include "archive/archive.h"
#include "query/tier.h"
#include "redis/call.h"

namespace riffle::archive {

// A store::Recall. A record keeps its version and its `_created`.
bool recall(const Archive& archive, const std::vector<std::string>& ids, Tiers tiers,
            redis::Call& call);

}  // namespace riffle::archive
