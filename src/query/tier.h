#pragma once

#include <cstdint>
#include <vector>

namespace riffle {

// What one shard has in the archive. Only a move of records, either way, changes it.
struct Tier {
  int64_t stamp = 0;  // Names the shard's last move. 0 before the first.
  int64_t count = 0;

  // No archived record has a later time in the archive field, or a higher id if ids are integers.
  int64_t newest = 0;
  int64_t highest_id = 0;
};

using Tiers = std::vector<Tier>;  // By shard. Empty stands for no moves at all.

}  // namespace riffle
