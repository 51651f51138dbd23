#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "query/plan.h"
#include "redis/call.h"
#include "remote/background.h"
#include "remote/ledger.h"
#include "remote/scanner.h"
#include "remote/slice_reader.h"
#include "remote/snapshot.h"
#include "store/store.h"

namespace riffle::remote {

// Answers plans from their result sets, which it builds and catches up as they need. Thread-safe.
class ResultSets {
 public:
  // Whether an answer may be returned while its large result set is still being written.
  enum class Building { in_background, before_answering };

  ResultSets(const store::Store& store, Scanner& scanner, Background& background)
      : store_(store), scanner_(scanner), background_(background), ledger_(store) {}

  // From the result set, or from the scan that builds it. Nothing if result sets are off, refused,
  // or too slow in coming: scan instead. Can throw CacheRefused.
  std::optional<Snapshot> answer(const Plan& plan, Building building, redis::Call& call);

  void delete_all(redis::Call& call) const { ledger_.delete_all(call); }

 private:
  class Request;

  // What this process knows of a set.
  struct Acquaintance {
    redis::Clock::time_point renewed_at;
    redis::Clock::time_point current_at;
    store::Positions positions;  // These reflected every write before `current_at`.
  };

  template <typename Use>
  auto with_acquaintance(const ResultSet& set, const Use& use);

  const store::Store& store_;
  Scanner& scanner_;
  Background& background_;
  const Ledger ledger_;

  std::mutex mutex_;
  std::unordered_map<std::string, Acquaintance> acquaintances_;
};

}  // namespace riffle::remote
