#include "archive/recall.h"

#include <fmt/core.h>

#include <deque>

#include "archive/lookup.h"
#include "archive/move.h"
#include "archive/snapshot.h"
#include "store/draft.h"

namespace riffle::archive {
namespace {

// Those of the ids that are archived, or as many as make one move.
std::vector<std::string> archived_among(Snapshot snapshot, const std::vector<std::string>& ids) {
  constexpr int64_t kEnoughBytes = int64_t{4} << 20;
  std::vector<std::string> archived;
  int64_t bytes = 0;
  for (size_t first = 0; first < ids.size() && bytes < kEnoughBytes; first += kIdsPerStatement) {
    snapshot.stream(select_by_id("r.c0, OCTET_LENGTH(r.record)", snapshot.archive().tables(),
                                 std::span(ids).subspan(first)),
                    [&](const sql::Rows& row) {
                      if (bytes < kEnoughBytes) {
                        archived.emplace_back(*row.cell(0));
                      }
                      bytes += row.integer(1);
                    });
  }
  return archived;
}

}  // namespace

bool recall(const Archive& archive, const std::vector<std::string>& ids, Tiers tiers,
            redis::Call& call) {
  const store::Store& store = archive.store;
  const std::vector<std::string> archived = archived_among({archive, std::move(tiers)}, ids);
  if (archived.empty()) {
    return false;
  }

  Move move(archive, {}, call);
  store::Drafter drafter(store.definition());
  std::deque<std::string> kept_ids;  // The batches point to them.
  for (size_t first = 0; first < archived.size(); first += kIdsPerStatement) {
    const Select select = select_by_id(record_columns(store.schema()), move.tables().front(),
                                       std::span(archived).subspan(first));
    std::vector<std::string_view> leaving;
    const Statement alive = Statement(select.up_to_where).add(" r.died = 0 AND ").add(select.rest);
    for (const auto rows = alive.query(move.connection()); rows->next();) {
      const auto [id, record] = stored_record([&](size_t column) { return rows->cell(column); });
      Move::Part& part = move.part(store.shard_of(id));
      if (part.batch.is_full()) {
        continue;
      }
      const store::Draft draft = drafter.draft(record.json);
      leaving.push_back(kept_ids.emplace_back(id));
      part.batch.change(leaving.back(), "", &draft, record.version, record.created);
      --part.tier.count;
    }
    if (leaving.empty()) {
      continue;
    }
    for (const Tables& tables : move.tables()) {
      Statement update(fmt::format("UPDATE {} SET died = ", tables.records()));
      update.bind(move.stamp()).add(" WHERE died = 0 AND c0 IN ").bind_list(leaving);
      update.execute(move.connection());
    }
  }
  move.commit();
  return true;
}

}  // namespace riffle::archive
