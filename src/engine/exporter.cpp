#include "engine/exporter.h"

#include <algorithm>

#include "engine/restriction.h"
#include "model/record_edit.h"
#include "query/binder.h"
#include "query/order_key.h"
#include "store/record_matcher.h"

namespace riffle::engine {

Exporter::Exporter(std::shared_ptr<CollectionState> state, const Query& query,
                   std::span<const std::string> restrictions)
    : state_(std::move(state)), fields_(query.fields) {
  const Query whole{
      .filter = query.filter, .params = query.params, .sort = query.sort, .fields = query.fields};
  redis::Call call = state_->catalog().begin_call();
  state_->with_backend(call, [&](Backend& backend) {
    const Restriction restriction(restrictions, backend.schema());
    store_ = backend.store;
    plan_ = bind_query(whole, backend.schema(), state_->name(), restriction.filter());
    keys_ = backend.all_keys(plan_, call);
  });
}

std::vector<std::string> Exporter::next() {
  constexpr size_t kBatchBytes = size_t{1} << 20;
  const bool can_move = !conjuncts(plan_.filter).empty() || plan_.sort.size() > 1;
  store::RecordMatcher matcher(plan_, store_->schema());
  std::vector<std::string> records;
  while (records.empty() && exported_ < keys_.size()) {
    const auto keys =
        std::span(keys_).subspan(exported_, std::min(batch_size_, keys_.size() - exported_));
    std::vector<std::optional<std::string>> stored = fetch(keys);
    size_t bytes = 1;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (!stored[i]) {
        continue;
      }
      bytes += stored[i]->size();
      if (can_move && matcher.key_of(store::StoredRecord::decode(*stored[i])) != keys[i]) {
        continue;
      }
      records.push_back(std::move(stored[i]->erase(0, store::StoredRecord::kHeaderBytes)));
    }
    exported_ += keys.size();
    batch_size_ = std::clamp<size_t>(kBatchBytes * keys.size() / bytes, 1, 2 * batch_size_);
  }
  if (fields_) {
    project_all(records, *fields_);
  }
  return records;
}

std::vector<std::optional<std::string>> Exporter::fetch(std::span<const std::string> keys) {
  std::vector<std::string> ids;
  ids.reserve(keys.size());
  for (const std::string& key : keys) {
    ids.push_back(id_in_order_key(plan_.sort, key));
  }

  redis::Call call = state_->catalog().begin_call();
  return state_->with_backend(call, [&](Backend& backend) {
    if (backend.store->definition().epoch != store_->definition().epoch) {
      throw Error(ErrorCode::unknown_collection, "the collection was dropped during the export");
    }
    const Filter everything;
    const bool is_same_schema = backend.store->generation() == store_->generation();
    std::vector<std::optional<std::string>> stored =
        backend.fetch(ids, is_same_schema ? plan_.filter : everything, call);
    // A missing record was either deleted or lost, and the shards' counts tell which.
    if (std::count(stored.begin(), stored.end(), std::nullopt) > 0) {
      backend.store->count(call);
    }
    return stored;
  });
}

}  // namespace riffle::engine
