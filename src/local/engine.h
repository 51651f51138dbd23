#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "query/plan.h"
#include "redis/call.h"
#include "store/store.h"

namespace riffle::local {

// Answers from a columnar index of one generation of one collection. Thread-safe.
class Engine {
 public:
  // Starts loading in the background.
  explicit Engine(std::shared_ptr<const store::Store> store);
  ~Engine();

  // Nothing while there is no index: it is loading, being rebuilt or over the memory budget.
  // Throws ShardMismatch, but never LogGap.
  std::optional<Answer> answer(const Plan& plan, redis::Call& call);

  // False once the index has loaded, has been found not to fit, or has met a ShardMismatch.
  bool is_loading() const;

  // Blocks while is_loading(), and returns whether there is an index. Throws what keeps it from
  // loading, ShardMismatch included.
  bool wait_until_loaded();

  uint64_t memory_bytes() const;
  uint64_t log_lag_bytes() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace riffle::local
