#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "redis/call.h"
#include "remote/result_set.h"
#include "store/store.h"

namespace riffle::remote {

// Keeps a collection's result sets within their budgets, across processes, by deleting the least
// recently used. If Redis loses it, each set is entered again when next used, or else expires.
class Ledger {
 public:
  explicit Ledger(const store::Store& store);

  // Enters the set, or its new size, as just used. Can throw CacheRefused.
  void admit(const ResultSet& set, uint64_t members, redis::Call& call) const;

  // Adds a command that marks the set as just used, and replies 0 if it is not in the ledger.
  void add_touch(redis::Pipeline& pipeline, const ResultSet& set) const;

  // Adds commands that give the set, and the ledger, their whole TTL again.
  void add_renewal(redis::Pipeline& pipeline, const ResultSet& set) const;

  void delete_all(redis::Call& call) const;

 private:
  void delete_sets(std::span<const redis::Reply> names, redis::Call& call) const;

  const store::Store& store_;
  const std::string uses_key_;
  const std::string sizes_key_;
};

}  // namespace riffle::remote
