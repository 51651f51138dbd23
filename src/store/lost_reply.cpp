#include "store/lost_reply.h"

#include <fmt/core.h>

#include <algorithm>

#include "fence.lua.h"

namespace riffle::store {

// Sent as a write, so that waiting for replicas also covers the write in doubt.
Position raise_fence(const Store& store, size_t shard, redis::Call& call) {
  static const redis::Script kFence = shard_script(embedded::fence_lua);
  redis::Pipeline pipeline;
  store.call_script(pipeline, kFence, shard, {});
  while (true) {
    const redis::Replies replies = store.redis().write(pipeline, call);
    if (replies[0].kind() != redis::Reply::Kind::lost) {
      return Position::parse(checked(replies[0]).string());
    }
    if (call.expired()) {
      throw Error(ErrorCode::unavailable, "it timed out");
    }
  }
}

// The write may still be on its way, so a look at the log alone would prove nothing. Raising the
// shard's fence first makes it fail if it comes later; then the log has it or it never happens.
bool was_applied(const Store& store, size_t shard, Position read_at, uint64_t nonce,
                 const redis::Call& call) {
  // Waiting for the reply may have used all the time. A short grace still settles most cases.
  redis::Call inquiry = call;
  inquiry.deadline +=
      std::min<redis::Clock::duration>(store.options().timeout, std::chrono::seconds(1));
  try {
    Positions from(store.shards());
    Positions to(store.shards());
    from[shard] = read_at;
    to[shard] = raise_fence(store, shard, inquiry);
    bool found = false;
    store.read_log_entries(from, to, inquiry,
                           [&](const LogEntry& entry) { found |= entry.end.nonce == nonce; });
    return found;
  } catch (const std::runtime_error& error) {
    throw Error(ErrorCode::outcome_unknown,
                fmt::format("the reply from Redis at {} was lost, so the write may or may not have "
                            "happened; asking again failed: {}",
                            store.redis().address(), error.what()));
  }
}

}  // namespace riffle::store
