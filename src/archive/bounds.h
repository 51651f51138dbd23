#pragma once

// What the tiers alone tell about the archive, with no question to the database.

#include <cstdint>
#include <span>

#include "model/schema.h"
#include "query/filter.h"
#include "query/tier.h"

namespace riffle::archive {

uint64_t count_archived(std::span<const Tier> tiers);

// False only if no archived record matches.
bool may_match(const Filter& filter, const Schema& schema, std::span<const Tier> tiers);

}  // namespace riffle::archive
