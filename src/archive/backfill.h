#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "archive/statement.h"
#include "redis/call.h"
#include "store/store.h"

namespace riffle::archive {

using Cells = std::vector<std::optional<std::string>>;
using Result = std::vector<Cells>;

// The place in Redis for what the database answered to one statement. The rows of given stamps
// never change, so an answer is never stale; and it is kept apart from the records, so it can
// disturb no order. A Redis that is full, or whose slot is moving, just does not keep it.
class Backfill {
 public:
  // `stamps` must tell apart all states of the archive.
  Backfill(const store::Store& store, std::string_view stamps, const Statement& statement);

  std::optional<Result> find(redis::Call& call) const;
  void keep(const Result& result, redis::Call& call) const;

  static void delete_all(const store::Store& store, redis::Call& call);

 private:
  bool is_on() const { return store_.options().backfill_ttl.count() > 0; }

  const store::Store& store_;
  std::string name_;
  std::string key_;
};

}  // namespace riffle::archive
