#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "redis/call.h"
#include "redis/client.h"
#include "riffle/options.h"
#include "store/definition.h"
#include "store/eviction.h"
#include "store/store.h"

namespace riffle::store {

// The collections under one prefix: the hash PREFIX:catalog, from name to Definition. Thread-safe.
class Catalog {
 public:
  // Throws `invalid_setting`.
  Catalog(std::string_view url, Options options);

  const std::shared_ptr<redis::Client>& redis() const { return redis_; }
  const Options& options() const { return options_; }
  redis::Call begin_call() const { return redis::Call(options_.timeout); }

  // Throws `unsafe_redis` if Redis may evict records.
  void require_safe(redis::Call& call) { eviction_guard_.require_safe(*redis_, call); }

  std::optional<Definition> find(std::string_view name, redis::Call& call) const;

  // Throws `unknown_collection`, also for one that is being dropped.
  Definition get(std::string_view name, redis::Call& call) const;

  // Sorted.
  std::vector<std::string> names(redis::Call& call) const;

  Store open(Definition definition) const { return {redis_, options_, std::move(definition)}; }

  // The existing definition, whatever its schema, or else a new one.
  Definition get_or_create(std::string_view name, Schema schema, redis::Call& call);

  // Returns what it dropped. Also finishes a drop that was cut short. Throws `unknown_collection`.
  // `drop_elsewhere` deletes what is outside Redis, after the shards and before the entry.
  using DropElsewhere = std::function<void(const Definition& definition)>;
  Definition drop(std::string_view name, redis::Call& call,
                  const DropElsewhere& drop_elsewhere = {}) const;

  // Replaces the entry if it is still `expected`, and returns whether it did. Null is no entry.
  bool replace(const Definition* expected, const Definition* replacement, redis::Call& call) const;

 private:
  void finish_drop(const Definition& definition, redis::Call& call,
                   const DropElsewhere& drop_elsewhere = {}) const;

  Options options_;
  std::shared_ptr<redis::Client> redis_;
  std::string key_;
  EvictionGuard eviction_guard_;
};

}  // namespace riffle::store
