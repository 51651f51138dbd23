#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "redis/call.h"
#include "store/store.h"

namespace riffle::store {

// Reads one shard's packed rows in the order of their chunks. Unlike a Scan, it keeps no account of
// writes: a record that changes meanwhile may come twice or not at all.
class RowWalk {
 public:
  using Visitor = std::function<void(int64_t chunk, std::string_view row)>;

  RowWalk(const Store& store, size_t shard) : store_(store), shard_(shard) {}

  // Visits some more rows, and returns whether any may remain.
  bool step(redis::Call& call, const Visitor& visit);

 private:
  const Store& store_;
  size_t shard_;
  int64_t next_chunk_ = 0;
};

}  // namespace riffle::store
