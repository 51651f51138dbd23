#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "redis/call.h"
#include "store/store.h"
#include "store/stored_record.h"

namespace riffle::store {

// Reads one shard's records without relying on its rows. A record may come twice, and after a
// restart or a failover some may be missed: callers check their result against the shard's count.
class RecordWalk {
 public:
  using Visitor = std::function<void(std::string_view id, const StoredRecord& record)>;

  RecordWalk(const Store& store, size_t shard) : store_(store), shard_(shard) {}

  // Visits some more records, and returns whether any remain.
  bool step(redis::Call& call, const Visitor& visit);

 private:
  const Store& store_;
  size_t shard_;
  std::string cursor_ = "0";
};

}  // namespace riffle::store
