#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "redis/call.h"
#include "redis/pipeline.h"
#include "redis/reply.h"
#include "remote/slice.h"
#include "store/store.h"

namespace riffle::remote {

// Redis will not serve or keep a result set now: it is full, say, or the account may not write.
// A scan can still answer. Never leaves the engine.
class CacheRefused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// store::checked, but any error other than a ShardMismatch is thrown as CacheRefused.
const redis::Reply& cache_checked(const redis::Reply& reply);

// A command on a sorted set, without the key.
struct SetRead {
  std::string_view name;
  std::vector<std::string> arguments;
};

using ShardReads = std::function<std::span<const SetRead>(size_t shard)>;

struct ShardReplies {
  redis::Replies all;  // Starts with the replies to the errands.
  store::Positions heads;
  std::vector<std::span<const redis::Reply>> by_shard;
};

// Reads the slice's sets, each at one position of its shard's log, in one round trip. `errands` go
// along. A missing view is a ShardMismatch, but a missing result set is read as empty.
ShardReplies read_shards(const store::Store& store, const Slice& slice, const ShardReads& reads,
                         redis::Call& call, const redis::Pipeline& errands = {});

}  // namespace riffle::remote
