#include "archive/snapshot.h"

#include <fmt/core.h>

#include <algorithm>

#include "riffle/error.h"

namespace riffle::archive {
namespace {

std::string stamps_of(const Tiers& tiers) {
  std::string stamps;
  for (const Tier& tier : tiers) {
    stamps += fmt::format("{} ", tier.stamp);
  }
  return stamps;
}

// MariaDB takes a regular expression that runs past its limits for no match, and only warns.
// MySQL fails instead, and skips the comment.
void require_no_warning(sql::Connection& connection) {
  for (const auto rows = connection.query("SELECT 0 /*M! + @@warning_count */"); rows->next();) {
    if (rows->integer(0) == 0) {
      continue;
    }
    throw Error(ErrorCode::limit_exceeded, "a GLOB is too complex for the archive's database");
  }
}

}  // namespace

Snapshot::Snapshot(Archive archive, Tiers tiers)
    : archive_(archive), tiers_(std::move(tiers)), stamps_(stamps_of(tiers_)) {}

bool Snapshot::is_at(const Tiers& tiers) const {
  return stamps_of(tiers) == stamps_;
}

void Snapshot::stream(const Select& select, const Visitor& visit) {
  open();
  Statement statement(select.up_to_where);
  statement.add(" ").add(is_alive_).add(" AND ").add(select.rest);
  if (statement.parameters.size() > sql::kMaxParameters) {
    throw Error(
        ErrorCode::limit_exceeded,
        fmt::format("the filter is over the archive's limit of {} values", sql::kMaxParameters));
  }
  for (const auto rows = statement.query(*connection_); rows->next();) {
    visit(*rows);
  }
  if (statement.text.find(" REGEXP ") != std::string::npos) {
    require_no_warning(*connection_);
  }
}

Result Snapshot::answer(const Select& select, redis::Call& call) {
  const Backfill backfill(archive_.store, stamps_, Statement(select.up_to_where).add(select.rest));
  // After one miss, the later questions of the same query would nearly always miss too.
  if (std::optional<Result> kept = has_used_database() ? std::nullopt : backfill.find(call)) {
    has_used_backfill_ = true;
    return std::move(*kept);
  }
  Result result = collect(select);
  backfill.keep(result, call);
  return result;
}

// Nearly always the database has made no later move, and then the test is one comparison.
void Snapshot::open() {
  if (!is_alive_.text.empty()) {
    return;
  }
  transaction_.reset();
  connection_ = archive_.database.take();
  transaction_.emplace(*connection_, sql::Transaction::Kind::snapshot);

  TierOfShard occupied;
  Statement exceptions;
  for (size_t shard = 0; shard < tiers_.size(); ++shard) {
    if (tiers_[shard].count > 0) {
      occupied[shard] = tiers_[shard];
    } else {
      exceptions.add(fmt::format(" WHEN {} THEN FALSE", shard));
    }
  }
  for (const auto& [shard, latest] : later_moves(archive_, *connection_, occupied)) {
    const int64_t stamp = tiers_[shard].stamp;
    exceptions.add(fmt::format(" WHEN {} THEN r.born <= ", shard)).bind(stamp);
    exceptions.add(" AND (r.died = 0 OR r.died > ").bind(stamp).add(")");
  }
  if (exceptions.text.empty()) {
    is_alive_.add("r.died = 0");
  } else {
    is_alive_.add("CASE r.shard").add(exceptions).add(" ELSE r.died = 0 END");
  }
}

// MySQL sorts and groups strings by their first max_sort_length bytes, and is slow if that is
// large. A shorter string compares rightly with any other, so a result of only such strings is
// right.
Result Snapshot::collect(const Select& select) {
  constexpr size_t kSpareBytes = 16;  // MySQL counts a string's length among its bytes.
  const bool may_be_cut =
      select.compared_columns > 0 && archive_.database.url().dialect == sql::Dialect::mysql;
  for (size_t longest = kLongestId;; longest = kLongestValue) {
    open();
    if (may_be_cut) {
      connection_->execute(fmt::format("SET max_sort_length = {}, sort_buffer_size = {}",
                                       longest + kSpareBytes, 16 << 20));
    }
    Result result;
    bool was_cut = false;
    stream(select, [&](const sql::Rows& row) {
      Cells& cells = result.emplace_back(row.columns().size());
      for (size_t column = 0; column < cells.size(); ++column) {
        cells[column] = row.cell(column);
        was_cut |=
            column < select.compared_columns && row.cell(column).value_or("").size() > longest;
      }
    });
    if (!may_be_cut || !was_cut || longest == kLongestValue) {
      return result;
    }
  }
}

}  // namespace riffle::archive
