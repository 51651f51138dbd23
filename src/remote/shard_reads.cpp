#include "remote/shard_reads.h"

#include <algorithm>
#include <optional>

#include "read_set.lua.h"

namespace riffle::remote {
namespace {

using ReplyKind = redis::Reply::Kind;

bool is_error(const redis::Reply& reply) {
  return reply.kind() == ReplyKind::error;
}

// A result set needs neither check of a view: its first member says what it is good for.
void add_guards(redis::Pipeline& pipeline, const store::Store& store, const Slice& slice) {
  pipeline.command("EXISTS", slice.keys.front());
  for (size_t shard = 1; shard < store.shards(); ++shard) {
    pipeline.arg(slice.keys[shard]);
  }
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    pipeline.command("HGET", store.keys().state(shard)).arg("generation");
  }
}

bool guards_hold(std::span<const redis::Reply> guards, const store::Store& store) {
  const auto keeps_generation = [&](const redis::Reply& generation) {
    return !generation.is_nil() &&
           static_cast<uint64_t>(generation.integer()) == store.generation();
  };
  return static_cast<size_t>(guards.front().integer()) == store.shards() &&
         std::ranges::all_of(guards.subspan(1), keeps_generation);
}

// One transaction costs Redis a fraction of what a script for each shard does. It gives nothing if
// anything is amiss, and leaves it to the scripts to tell what. A full Redis refuses it, too.
std::optional<ShardReplies> read_in_transaction(const store::Store& store, const Slice& slice,
                                                const ShardReads& reads, redis::Call& call,
                                                redis::Pipeline pipeline) {
  const bool is_guarded = slice.kind == Slice::Kind::view;
  pipeline.command("MULTI");
  pipeline.command("MGET", store.keys().head(0));
  for (size_t shard = 1; shard < store.shards(); ++shard) {
    pipeline.arg(store.keys().head(shard));
  }
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    for (const SetRead& read : reads(shard)) {
      pipeline.command(read.name, slice.keys[shard]);
      for (const std::string& argument : read.arguments) {
        pipeline.arg(argument);
      }
    }
  }
  if (is_guarded) {
    add_guards(pipeline, store, slice);
  }
  pipeline.command("EXEC");

  ShardReplies replies{store.redis().read(pipeline, call), {}, {}};
  const redis::Reply& outcome = replies.all[pipeline.size() - 1];
  if (outcome.kind() != ReplyKind::array || std::ranges::any_of(outcome.array(), is_error)) {
    return std::nullopt;
  }
  std::span<const redis::Reply> unread = outcome.array().subspan(1);
  replies.heads.reserve(store.shards());
  replies.by_shard.reserve(store.shards());
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    const redis::Reply& head = outcome[0][shard];
    if (head.is_nil()) {
      return std::nullopt;
    }
    replies.heads.push_back(store::Position::parse(head.string()));
    replies.by_shard.push_back(unread.first(reads(shard).size()));
    unread = unread.subspan(replies.by_shard.back().size());
  }
  if (is_guarded && !guards_hold(unread, store)) {
    return std::nullopt;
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
  if (!store.redis().is_cluster(call)) {
    if (std::optional<ShardReplies> replies =
            read_in_transaction(store, slice, reads, call, errands)) {
      return std::move(*replies);
    }
  }
  return read_in_scripts(store, slice, reads, call, errands);
}

}  // namespace riffle::remote
