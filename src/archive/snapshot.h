#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "archive/archive.h"
#include "archive/backfill.h"
#include "archive/history.h"
#include "archive/statement.h"
#include "query/tier.h"
#include "redis/call.h"
#include "sql/transaction.h"

namespace riffle::archive {

// A question about the records `r`, in two halves. The test of which rows are alive goes between.
struct Select {
  std::string up_to_where;
  Statement rest;  // Starts with a condition.

  // How many of the first columns hold the strings, if any, that it sorts or groups by.
  size_t compared_columns = 0;
};

// The archive as it was at some tiers. It connects when first needed. Keep it to one thread.
class Snapshot {
 public:
  using Visitor = std::function<void(const sql::Rows& row)>;

  Snapshot(Archive archive, Tiers tiers);

  const Archive& archive() const { return archive_; }
  const Schema& schema() const { return archive_.store.schema(); }
  const Tiers& tiers() const { return tiers_; }
  bool is_at(const Tiers& tiers) const;

  // Whether anything has been asked of the database, and of the backfill cache.
  bool has_used_database() const { return transaction_.has_value(); }
  bool has_used_backfill() const { return has_used_backfill_; }

  // Straight from the database, a row at a time.
  void stream(const Select& select, const Visitor& visit);

  // From the backfill cache, or else from the database and into the cache.
  Result answer(const Select& select, redis::Call& call);

 private:
  void open();
  Result collect(const Select& select);

  Archive archive_;
  Tiers tiers_;
  std::string stamps_;
  bool has_used_backfill_ = false;
  sql::Pool::Lease connection_;
  std::optional<sql::Transaction> transaction_;
  Statement is_alive_;
};

}  // namespace riffle::archive
