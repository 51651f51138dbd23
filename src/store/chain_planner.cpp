#include "store/chain_planner.h"

#include <utility>

#include "store/random_token.h"

namespace riffle::store {
namespace {

void plan_backfill(Write& write, std::string_view record, ShardBatch& batch) {
  try {
    if (!record.empty()) {
      batch.backfill(write.id, record);
    }
    write.outcome = Write::Outcome::written;
  } catch (const Error&) {
    write.end_by_exception(Write::Outcome::refused);
  }
}

}  // namespace

ChainPlanner::ChainPlanner(const Schema& schema, std::span<Write* const> writes)
    : writes_(writes), next_version_(random_token()) {
  if (schema.version()) {
    versions_.emplace(schema);
  }
}

void ChainPlanner::plan(const Chain& chain, std::string_view before, std::string_view tombstone,
                        ShardBatch& batch) {
  if (writes_[chain.front()]->is_backfill) {
    return plan_backfill(*writes_[chain.front()], before, batch);
  }

  auto current = before.empty() ? std::nullopt : std::optional(StoredRecord::decode(before));
  if (versions_) {
    versions_->start(current, tombstone);
  }
  const Write* last = nullptr;
  for (const size_t index : chain) {
    Write& write = *writes_[index];
    const int64_t created =
        current ? current->created : first_created_ + static_cast<int64_t>(index);
    decide(write, current, created);
    if (write.outcome != Write::Outcome::written) {
      continue;
    }
    last = &write;
    write.version = next_version_++;
    current.reset();
    if (write.draft) {
      current = {write.version, created, 0, write.draft->json};
    }
  }
  const bool changes = last != nullptr && (!before.empty() || current);
  if (versions_) {
    plan_tombstone(writes_[chain.front()]->id, tombstone, changes, batch);
  }
  if (!changes) {
    return;
  }
  batch.change(last->id, before, current ? &*last->draft : nullptr, last->version,
               current ? current->created : 0);
}

// A delete that comes before its record leaves only a tombstone.
void ChainPlanner::plan_tombstone(std::string_view id, std::string_view before, bool changes_record,
                                  ShardBatch& batch) const {
  std::optional<std::string> after = versions_->new_tombstone();
  if (!changes_record && !after) {
    return;
  }
  if (!changes_record) {
    batch.expect(id, 0);
  }
  batch.change_tombstone(id, before, std::move(after));
}

void ChainPlanner::decide(Write& write, const std::optional<StoredRecord>& current,
                          int64_t created) {
  try {
    const bool proceeds = !write.decide || write.decide(current, created, write.draft);
    write.outcome =
        proceeds && (write.draft || current) ? Write::Outcome::written : Write::Outcome::skipped;
    if (proceeds && versions_ && !versions_->admit(write)) {
      write.outcome = Write::Outcome::stale;
    }
  } catch (const Error&) {
    write.end_by_exception(Write::Outcome::refused);
  }
}

}  // namespace riffle::store
