#include "store/transaction.h"

#include <algorithm>
#include <utility>

namespace riffle::store {

std::optional<Transaction> read_in_transaction(
    const Store& store, const std::function<void(redis::Pipeline&)>& add_reads, redis::Call& call,
    redis::Pipeline errands) {
  using Kind = redis::Reply::Kind;
  if (store.redis().is_cluster(call)) return std::nullopt;

  redis::Pipeline pipeline = std::move(errands);
  pipeline.command("MULTI");
  pipeline.command("MGET", store.keys().head(0));
  for (size_t shard = 1; shard < store.shards(); ++shard) pipeline.arg(store.keys().head(shard));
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
    if (head.is_nil()) return std::nullopt;
    transaction.heads.push_back(Position::parse(head.string()));
  }
  transaction.reads = outcome.array().subspan(1);
  return transaction;
}

}  // namespace riffle::store
