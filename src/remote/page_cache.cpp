#include "remote/page_cache.h"

#include <fmt/core.h>

#include "query/canonical.h"

namespace riffle::remote {
namespace {

// So that one large page does not push out many hot ones.
constexpr uint64_t kFewestEntries = 8;

uint64_t bytes_in(const Snapshot& snapshot) {
  uint64_t bytes = sizeof(snapshot) + snapshot.positions.size() * sizeof(store::Position);
  for (const Hit& hit : snapshot.answer.hits) {
    bytes += sizeof(hit) + hit.key.size() + hit.json.size();
  }
  for (const std::vector<ValueCount>& facet : snapshot.answer.facets) {
    for (const ValueCount& value : facet) {
      bytes += sizeof(value) + value.value.size() + value.sample.size();
    }
  }
  return bytes;
}

}  // namespace

std::string PageCache::key_for(const Plan& plan, const Schema& schema) {
  const Window& window = plan.window;
  std::string key =
      fmt::format("{} {} {} {}:{}{}:{}", static_cast<int>(window.kind), window.offset, window.limit,
                  window.pivot.size(), window.pivot, plan.identity.size(), plan.identity);
  for (const FacetPlan& facet : plan.facets) {
    const std::string filter = facet.filter ? identity(*facet.filter, plan.sort, schema) : "";
    key += fmt::format("{} {} {}:{}", facet.column, facet.limit, filter.size(), filter);
  }
  return key;
}

std::optional<Snapshot> PageCache::find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) {
    return std::nullopt;
  }
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->snapshot;
}

void PageCache::put(const std::string& key, const Snapshot& snapshot) {
  const uint64_t bytes = sizeof(Entry) + key.size() + bytes_in(snapshot);
  const std::lock_guard lock(mutex_);
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    erase(found->second);
  }
  if (bytes > budget_ / kFewestEntries) {
    return;
  }
  entries_.push_front({key, snapshot, bytes});
  by_key_.emplace(entries_.front().key, entries_.begin());
  bytes_ += bytes;
  while (bytes_ > budget_) {
    erase(std::prev(entries_.end()));
  }
}

void PageCache::confirm(const std::string& key, const Snapshot& snapshot) {
  const std::lock_guard lock(mutex_);
  const auto found = by_key_.find(key);
  if (found != by_key_.end() && found->second->snapshot.positions == snapshot.positions) {
    found->second->snapshot.current_at = snapshot.current_at;
  }
}

void PageCache::erase(std::list<Entry>::iterator entry) {
  bytes_ -= entry->bytes;
  by_key_.erase(entry->key);
  entries_.erase(entry);
}

}  // namespace riffle::remote
