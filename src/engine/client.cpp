#include "riffle/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "archive/upkeep.h"
#include "engine/collection_state.h"
#include "model/text.h"
#include "store/catalog.h"
#include "store/feed_store.h"

namespace riffle {

class Client::State {
 public:
  State(std::string_view url, const Options& options)
      : catalog_(std::make_shared<store::Catalog>(url, options)),
        database_(std::make_shared<archive::Database>(options)) {}

  archive::Database& database() const { return *database_; }
  const std::shared_ptr<store::Catalog>& catalog() const { return catalog_; }

  std::shared_ptr<engine::CollectionState> collection(std::string_view name) {
    const std::lock_guard lock(mutex_);
    if (const auto found = collections_.find(name); found != collections_.end()) {
      return found->second;
    }
    // Names that turned out not to exist must not pile up.
    std::erase_if(collections_, [](const auto& entry) {
      return entry.second.use_count() == 1 && !entry.second->cached();
    });
    auto state = std::make_shared<engine::CollectionState>(catalog_, database_, std::string(name));
    return collections_.emplace(name, std::move(state)).first->second;
  }

  std::vector<std::shared_ptr<engine::CollectionState>> collections() {
    const std::lock_guard lock(mutex_);
    std::vector<std::shared_ptr<engine::CollectionState>> states;
    states.reserve(collections_.size());
    for (const auto& [name, state] : collections_) {
      states.push_back(state);
    }
    return states;
  }

 private:
  std::shared_ptr<store::Catalog> catalog_;
  std::shared_ptr<archive::Database> database_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<engine::CollectionState>, std::less<>> collections_;
};

Client::Client(std::string_view url, const Options& options)
    : state_(std::make_shared<State>(url, options)) {}

Collection Client::create(std::string_view name, std::string_view schema) const {
  const Schema wanted = Schema::parse(schema);
  redis::Call call = state_->catalog()->begin_call();
  if (!state_->catalog()->get_or_create(name, wanted, call).current.schema->same_as(wanted)) {
    throw Error(ErrorCode::conflict,
                fmt::format("{} exists with another schema; alter it or drop it", excerpt(name)));
  }
  return collection(name);
}

Collection Client::collection(std::string_view name) const {
  return Collection(state_->collection(name));
}

void Client::drop(std::string_view name) const {
  store::Catalog& catalog = *state_->catalog();
  redis::Call call = catalog.begin_call();
  archive::Database& database = state_->database();
  if (const std::optional<store::Definition> found = catalog.find(name, call)) {
    archive::check_can_drop(catalog.open(*found), database, call);
  }
  const store::Definition dropped = catalog.drop(name, call, [&](const store::Definition& marked) {
    archive::drop(catalog.open(marked), database, call);
  });
  state_->collection(name)->forget();
  remote::Engine(std::make_shared<store::Store>(catalog.open(dropped))).delete_result_sets(call);
}

std::vector<std::string> Client::list() const {
  redis::Call call = state_->catalog()->begin_call();
  return state_->catalog()->names(call);
}

Feed Client::feed(std::string_view name) const {
  return Feed(std::make_shared<store::FeedStore>(state_->catalog(), name));
}

bool Client::ready() const {
  const std::vector<std::string> names = list();
  for (const std::shared_ptr<engine::CollectionState>& state : state_->collections()) {
    if (!std::binary_search(names.begin(), names.end(), state->name())) {
      state->forget();
    }
  }
  if (state_->catalog()->options().engine != Engine::local) {
    return true;
  }

  bool ready = true;
  redis::Call call = state_->catalog()->begin_call();
  for (const std::string& name : names) {
    try {
      ready &= !state_->collection(name)->reload(call)->local->is_loading();
    } catch (const Error& error) {
      // One collection that cannot be opened does not keep the others from being served.
      if (error.code() == ErrorCode::unavailable) {
        throw;
      }
    }
  }
  return ready;
}

std::vector<CollectionStats> Client::stats() const {
  std::vector<CollectionStats> stats;
  for (const std::shared_ptr<engine::CollectionState>& state : state_->collections()) {
    const std::shared_ptr<engine::Backend> backend = state->cached();
    if (!backend) {
      continue;
    }
    const remote::Engine::Counters counters = backend->remote->counters();
    stats.push_back({.name = state->name(),
                     .scans = counters.scans,
                     .result_set_hits = counters.result_set_hits,
                     .page_cache_hits = counters.page_cache_hits,
                     .index_bytes = backend->local ? backend->local->memory_bytes() : 0,
                     .log_lag_bytes = backend->local ? backend->local->log_lag_bytes() : 0});
  }
  return stats;
}

}  // namespace riffle
