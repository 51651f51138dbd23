#include "remote/shard_reads.h"

#include <optional>

#include "read_set.lua.h"
#include "store/transaction.h"

namespace riffle::remote {
namespace {

std::optional<ShardReplies> read_at_once(const store::Store& store, const Slice& slice,
                                         const ShardReads& reads, redis::Call& call,
                                         const redis::Pipeline& errands) {
  const auto add_reads = [&](redis::Pipeline& pipeline) {
    for (size_t shard = 0; shard < store.shards(); ++shard) {
      for (const SetRead& read : reads(shard)) {
        pipeline.command(read.name, slice.keys[shard]);
        for (const std::string& argument : read.arguments) {
          pipeline.arg(argument);
        }
      }
    }
  };
  // A result set needs no guard: its first member says what it is good for.
  const auto guarded =
      std::span(slice.keys).first(slice.kind == Slice::Kind::view ? store.shards() : 0);
  std::optional<store::Transaction> transaction =
      store::read_in_transaction(store, guarded, add_reads, call, errands);
  if (!transaction) {
    return std::nullopt;
  }
  ShardReplies replies{std::move(transaction->all), std::move(transaction->heads), {}};
  std::span<const redis::Reply> unread = transaction->reads;
  replies.by_shard.reserve(store.shards());
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    replies.by_shard.push_back(unread.first(reads(shard).size()));
    unread = unread.subspan(replies.by_shard.back().size());
  }
  return replies;
}

ShardReplies read_in_scripts(const store::Store& store, const Slice& slice, const ShardReads& reads,
                             redis::Call& call, redis::Pipeline pipeline) {
  static const redis::Script script = store::shard_script(embedded::read_set_lua);
  const bool is_view = slice.kind == Slice::Kind::view;
  const size_t first = pipeline.size();
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    store.call_script(pipeline, script, shard, {slice.keys[shard]}).arg(is_view ? 3 : 2);
    if (!is_view) {
      pipeline.optional();
    }
    for (const SetRead& read : reads(shard)) {
      pipeline.arg(read.arguments.size()).arg(read.name);
      for (const std::string& argument : read.arguments) {
        pipeline.arg(argument);
      }
    }
  }
  ShardReplies replies{store.redis().read(pipeline, call), {}, {}};
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    const redis::Reply& reply = replies.all[first + shard];
    const auto items = (is_view ? store::checked(reply) : cache_checked(reply)).array();
    replies.heads.push_back(store::Position::parse(items.front().string()));
    replies.by_shard.push_back(items.subspan(1));
  }
  return replies;
}

}  // namespace

const redis::Reply& cache_checked(const redis::Reply& reply) {
  try {
    return store::checked(reply);
  } catch (const Error& error) {
    throw CacheRefused(error.what());
  }
}

ShardReplies read_shards(const store::Store& store, const Slice& slice, const ShardReads& reads,
                         redis::Call& call, const redis::Pipeline& errands) {
  if (std::optional<ShardReplies> replies = read_at_once(store, slice, reads, call, errands)) {
    return std::move(*replies);
  }
  return read_in_scripts(store, slice, reads, call, errands);
}

}  // namespace riffle::remote
