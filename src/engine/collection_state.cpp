#include "engine/collection_state.h"

#include <fmt/core.h>

#include "engine/restriction.h"
#include "model/text.h"
#include "query/binder.h"

namespace riffle::engine {

std::shared_ptr<Backend> CollectionState::cached() const {
  const std::lock_guard lock(mutex_);
  return backend_;
}

std::shared_ptr<Backend> CollectionState::cached_or_loaded(redis::Call& call) {
  std::shared_ptr<Backend> backend = cached();
  return backend ? backend : reload(call);
}

std::shared_ptr<Backend> CollectionState::reload(redis::Call& call) {
  while (true) {
    const std::shared_ptr<Backend> before = cached();
    store::Definition definition;
    try {
      definition = catalog_->get(name_, call);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::unknown_collection) {
        forget();
      }
      throw;
    }

    std::unique_lock lock(mutex_);
    if (backend_ && backend_->store->definition().to_json() == definition.to_json()) {
      return backend_;
    }
    if (backend_ != before) {
      continue;  // Another thread's reading may be the later one.
    }
    auto loaded =
        std::make_shared<Backend>(catalog_->open(std::move(definition)), database_, before.get());
    backend_ = loaded;
    lock.unlock();
    if (!before || before->remote != loaded->remote) {
      rewarm(*loaded);
    }
    return loaded;
  }
}

void CollectionState::forget() {
  std::shared_ptr<Backend> forgotten;  // Its engines stop outside the lock.
  const std::lock_guard lock(mutex_);
  forgotten.swap(backend_);
}

std::shared_ptr<Backend> CollectionState::replacement(const Backend& refused,
                                                      const store::ShardMismatch& mismatch,
                                                      redis::Call& call) {
  std::shared_ptr<Backend> latest = reload(call);
  if (latest.get() == &refused) {
    throw damaged(mismatch);
  }
  return latest;
}

Error CollectionState::damaged(const store::ShardMismatch& mismatch) const {
  return Error(
      ErrorCode::data_loss,
      fmt::format("{} is damaged in Redis: {}. Verify it, and repair it to carry on with the "
                  "records that remain",
                  excerpt(name_), mismatch.what()));
}

void CollectionState::remember_warm(Query query, std::vector<std::string> restrictions) {
  const std::lock_guard lock(mutex_);
  warm_queries_.push_back({std::move(query), std::move(restrictions)});
}

void CollectionState::rewarm(Backend& backend) {
  std::unique_lock lock(mutex_);
  const std::vector<WarmQuery> queries = warm_queries_;
  lock.unlock();
  for (const WarmQuery& warm : queries) {
    try {
      const Restriction restriction(warm.restrictions, backend.schema());
      redis::Call call = catalog_->begin_call();
      backend.remote->keep_warm(
          bind_query(warm.query, backend.schema(), name_, restriction.filter()), call);
    } catch (const std::runtime_error&) {
      continue;  // Warmth only saves time, and whoever runs the query will get the error.
    }
  }
}

bool CollectionState::depends_on_schema(ErrorCode code) {
  return code == ErrorCode::invalid_request || code == ErrorCode::invalid_filter ||
         code == ErrorCode::invalid_cursor || code == ErrorCode::invalid_record ||
         code == ErrorCode::limit_exceeded || code == ErrorCode::forbidden;
}

}  // namespace riffle::engine
