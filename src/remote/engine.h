#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "query/plan.h"
#include "redis/call.h"
#include "store/store.h"

namespace riffle::remote {

// The redis engine, for one generation of one collection. Thread-safe, and cheap to construct.
// Calls can throw ShardMismatch, but never LogGap.
class Engine {
 public:
  struct Counters {
    uint64_t scans = 0;
    uint64_t result_set_hits = 0;
    uint64_t page_cache_hits = 0;
  };

  explicit Engine(std::shared_ptr<const store::Store> store);

  // Finishes writing the result sets of queries that it has answered.
  ~Engine();

  Answer answer(const Plan& plan, redis::Call& call);

  // The order keys of all the plan's matches, sorted, from one scan. Keeps no result set.
  struct AllKeys {
    std::vector<std::string> keys;
    Tiers tiers;  // As Answer::tiers.
  };
  AllKeys all_keys(const Plan& plan, redis::Call& call);

  // Builds the plan's result set now, and keeps it current for as long as the engine lives.
  void keep_warm(const Plan& plan, redis::Call& call);

  // Deletes every result set, for a drop or an alter.
  void delete_result_sets(redis::Call& call);

  Counters counters() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace riffle::remote
