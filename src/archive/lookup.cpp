#include "archive/lookup.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "archive/bounds.h"
#include "model/text.h"
#include "riffle/error.h"
#include "store/recall.h"

namespace riffle::archive {
namespace {

// Ids that Redis did not have, at moments when their shards had these tiers.
struct Misses {
  Tiers tiers;
  std::vector<std::string> ids{};
  std::vector<size_t> indexes{};
};

}  // namespace

Select select_by_id(std::string_view columns, const Tables& tables,
                    std::span<const std::string> ids) {
  return {fmt::format("SELECT {} FROM {} r WHERE", columns, tables.records()),
          Statement("r.c0 IN ").bind_list(ids.first(std::min(kIdsPerStatement, ids.size())))};
}

std::string record_columns(const Schema& schema) {
  return fmt::format("r.c0, r.version, r.c{}, r.record", schema.created_column());
}

std::vector<std::optional<std::string>> look_up(Snapshot& snapshot,
                                                std::span<const std::string> ids,
                                                redis::Call* call) {
  std::map<std::string, std::string, std::less<>> found;
  const auto keep = [&](const auto& cell) {
    const auto [id, record] = stored_record(cell);
    found.emplace(id, record.encode());
  };
  for (size_t first = 0; first < ids.size(); first += kIdsPerStatement) {
    const Select select = select_by_id(record_columns(snapshot.schema()),
                                       snapshot.archive().tables(), ids.subspan(first));
    if (call == nullptr) {
      snapshot.stream(select, [&](const sql::Rows& row) {
        keep([&](size_t column) { return row.cell(column); });
      });
      continue;
    }
    for (const Cells& cells : snapshot.answer(select, *call)) {
      keep([&](size_t column) -> const auto& { return cells[column]; });
    }
  }

  std::vector<std::optional<std::string>> records(ids.size());
  for (size_t index = 0; index < ids.size(); ++index) {
    if (const auto record = found.find(ids[index]); record != found.end()) {
      records[index] = record->second;
    }
  }
  return records;
}

std::vector<std::optional<std::string>> fetch(const Archive& archive,
                                              std::span<const std::string> ids,
                                              const Filter& wanted, redis::Call& call) {
  const store::Store& store = archive.store;
  std::vector<std::optional<std::string>> records(ids.size());
  std::vector<Misses> groups;  // More than one only if a move came between two reads of a shard.
  store.read_records(ids, call, [&](size_t index, const redis::Reply& record, store::Position at) {
    if (!record.is_nil()) {
      records[index] = record.string();
    }
    if (!record.is_nil() || !store::may_be_archived(ids[index], store.schema(), at.tier)) {
      return;
    }
    const size_t shard = store.shard_of(ids[index]);
    const int64_t earlier = groups.empty() ? 0 : groups.back().tiers[shard].stamp;
    if (groups.empty() || (earlier != 0 && earlier != at.tier.stamp)) {
      groups.push_back({Tiers(store.shards())});
    }
    groups.back().tiers[shard] = at.tier;
    groups.back().ids.push_back(ids[index]);
    groups.back().indexes.push_back(index);
  });

  for (const Misses& misses : groups) {
    if (!may_match(wanted, store.schema(), misses.tiers)) {
      continue;
    }
    // An export would only push the pages out of the cache.
    Snapshot snapshot(archive, misses.tiers);
    auto archived = look_up(snapshot, misses.ids, ids.size() == 1 ? &call : nullptr);
    for (size_t miss = 0; miss < archived.size(); ++miss) {
      records[misses.indexes[miss]] = std::move(archived[miss]);
    }
  }
  return records;
}

void refuse_lost_records(const Archive& archive) {
  throw Error(
      ErrorCode::data_loss,
      fmt::format("the database {} has lost records that {} has archived. Verify it, and "
                  "repair it to carry on with the records that remain",
                  archive.database.url().to_string(), excerpt(archive.store.definition().name)));
}

}  // namespace riffle::archive
