#include "archive/history.h"

#include <fmt/core.h>

#include "archive/statement.h"
#include "model/text.h"
#include "riffle/error.h"

namespace riffle::archive {
namespace {

// `start`, limited to the shard and to the rows whose `comparison` with the stamp holds.
Statement of_shard(const std::string& start, size_t shard, std::string_view comparison,
                   int64_t stamp) {
  Statement statement(start + " WHERE shard = ");
  return statement.bind_number(shard).add(" AND ").add(comparison).bind(stamp);
}

}  // namespace

std::map<size_t, int64_t> later_moves(const Archive& archive, sql::Connection& connection,
                                      const TierOfShard& tiers) {
  const Tables tables = archive.tables();
  Statement moves(
      fmt::format("SELECT shard, MIN(stamp), MAX(stamp), (SELECT 1 FROM {} LIMIT 1) FROM {} WHERE ",
                  tables.records(), tables.moves()));
  size_t unproven = 0;
  for (const auto& [shard, tier] : tiers) {
    moves.add("(shard = ").bind_number(shard).add(" AND stamp >= ").bind(tier.stamp).add(") OR ");
    unproven += tier.stamp != 0 ? 1 : 0;
  }

  std::map<size_t, int64_t> later;
  for (const auto rows = moves.add("FALSE GROUP BY shard").query(connection); rows->next();) {
    const auto shard = static_cast<size_t>(rows->integer(0));
    const Tier& tier = tiers.at(shard);
    if (rows->integer(1) == tier.stamp && (tier.count == 0 || rows->cell(3))) {
      --unproven;
    }
    if (rows->integer(2) > tier.stamp) {
      later[shard] = rows->integer(2);
    }
  }
  if (unproven == 0) {
    return later;
  }
  throw Error(
      ErrorCode::data_loss,
      fmt::format("the database {} lacks records that {} has archived: it is another "
                  "database, or it or Redis was restored from a backup",
                  archive.database.url().to_string(), excerpt(archive.store.definition().name)));
}

int64_t next_move(const Tables& tables, sql::Connection& connection, size_t shard, int64_t stamp) {
  const Statement first =
      of_shard("SELECT MIN(stamp) FROM " + tables.moves(), shard, "stamp > ", stamp);
  for (const auto rows = first.query(connection); rows->next();) {
    stamp = rows->integer(0);
  }
  return stamp;
}

Tier tier_at(const Tables& tables, sql::Connection& connection, size_t shard, int64_t stamp) {
  Statement last = of_shard("SELECT stamp, records, newest, highest_id FROM " + tables.moves(),
                            shard, "stamp <= ", stamp);
  Tier tier;
  for (const auto rows = last.add(" ORDER BY stamp DESC LIMIT 1").query(connection);
       rows->next();) {
    tier = {rows->integer(0), rows->integer(1), rows->integer(2), rows->integer(3)};
  }
  return tier;
}

void record_move(const Tables& tables, sql::Connection& connection, size_t shard,
                 const Tier& tier) {
  connection.execute(
      fmt::format("INSERT INTO {} VALUES (?, ?, ?, ?, ?)", tables.moves()),
      {static_cast<int64_t>(shard), tier.stamp, tier.count, tier.newest, tier.highest_id});
}

void undo_moves(const Tables& tables, sql::Connection& connection, size_t shard, int64_t stamp) {
  const std::string update = "UPDATE " + tables.records();
  of_shard(update + " SET died = 0", shard, "died > ", stamp).execute(connection);
  of_shard(update + " SET died = born", shard, "died = 0 AND born > ", stamp).execute(connection);
  of_shard("DELETE FROM " + tables.moves(), shard, "stamp > ", stamp).execute(connection);
}

void purge_before(const Tables& tables, sql::Connection& connection, size_t shard, int64_t stamp) {
  const auto of_the_dead = [&](const std::string& start) {
    return of_shard(start, shard, "died > 0 AND died <= ", stamp);
  };
  // MySQL would read all the lists for a subquery, and PostgreSQL has its own words for a join.
  const std::string lists = tables.lists();
  const std::string elements =
      tables.dialect() == sql::Dialect::postgres
          ? fmt::format("DELETE FROM {} e USING {} r", lists, tables.records())
          : fmt::format("DELETE e FROM {} e, {} r", lists, tables.records());
  of_shard("DELETE FROM " + tables.moves(), shard, "stamp < ", stamp).execute(connection);
  of_the_dead(elements).add(" AND e.id = r.c0 AND e.born = r.born").execute(connection);
  of_the_dead("DELETE FROM " + tables.records()).execute(connection);
}

}  // namespace riffle::archive
