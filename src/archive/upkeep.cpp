#include "archive/upkeep.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "archive/history.h"
#include "archive/move.h"
#include "archive/snapshot.h"

namespace riffle::archive {
namespace {

// Those whose names start with `prefix`, except with `kept`.
void drop_tables_named(sql::Connection& connection, const std::string& prefix,
                       const std::vector<std::string>& kept) {
  const bool is_postgres = connection.dialect() == sql::Dialect::postgres;
  const Statement list =
      Statement("SELECT table_name FROM information_schema.tables WHERE ")
          .add(is_postgres ? "table_schema = current_schema()" : "table_schema = DATABASE()")
          .add(" AND table_name LIKE ")
          .bind(sql::Text{prefix + '%'});
  std::vector<std::string> tables;
  for (const auto rows = list.query(connection); rows->next();) {
    const std::string_view name = *rows->cell(0);
    if (name.starts_with(prefix)) {
      tables.push_back(sql::quote_name(connection.dialect(), name));
    }
  }
  for (const std::string& table : tables) {
    if (std::ranges::count(kept, table) == 0) {
      connection.execute("DROP TABLE IF EXISTS " + table);
    }
  }
}

std::string count_by_shard(const Tables& tables) {
  return fmt::format("SELECT r.shard, COUNT(*) FROM {} r WHERE", tables.records());
}

}  // namespace

bool has_moved(const store::Store& store, redis::Call& call) {
  return !store::tiers_at(store.heads(call)).empty();
}

std::vector<std::string> verify(const Archive& archive) {
  redis::Call call(archive.store.options().timeout);
  Tiers tiers;
  std::vector<int64_t> counts(archive.store.shards());
  try {
    tiers = store::tiers_at(archive.store.heads(call));
    if (tiers.empty()) {
      return {};
    }
    Snapshot snapshot(archive, tiers);
    snapshot.stream({count_by_shard(archive.tables()), Statement("TRUE GROUP BY r.shard")},
                    [&](const sql::Rows& row) { counts.at(row.integer(0)) = row.integer(1); });
    call = redis::Call(archive.store.options().timeout);
    Move(archive, {}, call).commit();
  } catch (const store::ShardMismatch& mismatch) {
    return {mismatch.what()};
  } catch (const Error& error) {
    if (error.code() != ErrorCode::data_loss) {
      throw;
    }
    return {error.what()};
  }
  std::vector<std::string> problems;
  for (size_t shard = 0; shard < tiers.size(); ++shard) {
    if (counts[shard] == tiers[shard].count) {
      continue;
    }
    problems.push_back(fmt::format("the archive holds {} records of shard {} and should hold {}",
                                   counts[shard], shard, tiers[shard].count));
  }
  return problems;
}

// A shard that has lost its records as well has none that the database could have too.
void restore_lost_tiers(const Archive& archive) {
  const store::Store& store = archive.store;
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    redis::Call call(store.options().timeout);
    redis::Pipeline count;
    count.command("EXISTS", store.keys().head(shard)).arg(store.keys().records(shard));
    if (store.redis().read(count, call)[0].checked().integer() > 0) {
      continue;
    }

    const LockedConnection connection(archive.database, store.definition().epoch);
    archive.tables().create(*connection);
    const Tier tier =
        tier_at(archive.tables(), *connection, shard, std::numeric_limits<int64_t>::max());
    redis::Pipeline restore;
    restore.command("HSET", store.keys().records(shard)).arg(store::kNoId);
    store.redis().read(restore.arg(store::tier_text(tier)), call)[0].checked();
  }
}

void recount(const Archive& archive) {
  redis::Call call(archive.store.options().timeout);
  if (!has_moved(archive.store, call)) {
    return;
  }
  Move move(archive, {}, call, Move::LongSeries::undo);
  for (size_t shard = 0; shard < archive.store.shards(); ++shard) {
    move.part(shard).tier.count = 0;
  }
  const std::string count = count_by_shard(archive.tables()) + " r.died = 0 GROUP BY r.shard";
  for (const auto rows = move.connection().query(count); rows->next();) {
    move.part(rows->integer(0)).tier.count = rows->integer(1);
  }
  move.commit();
}

void purge(const Archive& archive, int64_t time) {
  const store::Store& store = archive.store;
  redis::Call call(store.options().timeout);
  Move move(archive, {}, call);
  const Tables& tables = move.tables().front();
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    const int64_t stamp = tier_at(tables, move.connection(), shard, time).stamp;
    if (stamp != 0) {
      purge_before(tables, move.connection(), shard, stamp);
    }
  }
  move.commit();

  // A revision is the time of its alter, in milliseconds.
  if (store.definition().next || std::cmp_greater(store.definition().revision, time / 1000)) {
    return;
  }
  drop_tables_named(move.connection(), table_prefix(store.definition().epoch),
                    {tables.moves(), tables.records(), tables.lists()});
}

void check_can_drop(const store::Store& store, Database& database, redis::Call& call) {
  if (!store.schema().archive()) {
    return;
  }
  try {
    if (!database.is_configured() && !has_moved(store, call)) {
      return;
    }
  } catch (const store::ShardMismatch&) {
    // Redis can no longer tell, so the database is needed.
  }
  database.take();
}

void drop(const store::Store& store, Database& database, redis::Call& call) {
  if (!store.schema().archive() || !database.is_configured()) {
    return;
  }
  Backfill::delete_all(store, call);
  const std::string& epoch = store.definition().epoch;
  drop_tables_named(*LockedConnection(database, epoch), table_prefix(epoch), {});
}

}  // namespace riffle::archive
