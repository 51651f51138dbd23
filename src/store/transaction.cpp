#include "store/transaction.h"

#include <algorithm>
#include <utility>

namespace riffle::store {
namespace {

void add_guards(redis::Pipeline& pipeline, const Store& store, std::span<const std::string> keys) {
  pipeline.command("EXISTS", keys.front());
  for (const std::string& key : keys.subspan(1)) {
    pipeline.arg(key);
  }
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    pipeline.command("HGET", store.keys().state(shard)).arg("generation");
  }
}

bool guards_hold(std::span<const redis::Reply> guards, const Store& store) {
  const auto is_current = [&](const redis::Reply& generation) {
    return !generation.is_nil() &&
           static_cast<uint64_t>(generation.integer()) == store.generation();
  };
  return static_cast<size_t>(guards.front().integer()) == store.shards() &&
         std::ranges::all_of(guards.subspan(1), is_current);
}

}  // namespace

std::optional<Transaction> read_in_transaction(
    const Store& store, std::span<const std::string> derived_keys,
    const std::function<void(redis::Pipeline&)>& add_reads, redis::Call& call,
    redis::Pipeline errands) {
  using Kind = redis::Reply::Kind;
  if (store.redis().is_cluster(call)) {
    return std::nullopt;
  }

  redis::Pipeline pipeline = std::move(errands);
  pipeline.command("MULTI");
  pipeline.command("MGET", store.keys().head(0));
  for (size_t shard = 1; shard < store.shards(); ++shard) {
    pipeline.arg(store.keys().head(shard));
  }
  if (!derived_keys.empty()) {
    add_guards(pipeline, store, derived_keys);
  }
  add_reads(pipeline);
  pipeline.command("EXEC");

  Transaction transaction{store.redis().read(pipeline, call), {}, {}};
  const redis::Reply& outcome = transaction.all[pipeline.size() - 1];
  const auto is_error = [](const redis::Reply& reply) { return reply.kind() == Kind::error; };
  if (outcome.kind() != Kind::array || std::ranges::any_of(outcome.array(), is_error)) {
    return std::nullopt;
  }
  transaction.heads.reserve(store.shards());
  for (const redis::Reply& head : outcome[0].array()) {
    if (head.is_nil()) {
      return std::nullopt;
    }
    transaction.heads.push_back(Position::parse(head.string()));
  }
  transaction.reads = outcome.array().subspan(1);
  if (!derived_keys.empty()) {
    const size_t guards = 1 + store.shards();
    if (!guards_hold(transaction.reads.first(guards), store)) {
      return std::nullopt;
    }
    transaction.reads = transaction.reads.subspan(guards);
  }
  return transaction;
}

}  // namespace riffle::store
