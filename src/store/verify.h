#pragma once

#include <string>
#include <vector>

#include "store/store.h"

namespace riffle::store {

// Lists how the keys, counts, rows and views disagree with the records. It runs online, one shard
// in memory at a time, and passes over records that change meanwhile.
std::vector<std::string> verify(const Store& store);

}  // namespace riffle::store
