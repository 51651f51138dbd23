#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "engine/backend.h"
#include "redis/call.h"
#include "riffle/error.h"
#include "riffle/query.h"
#include "store/catalog.h"

namespace riffle::engine {

// What all handles to one name share. Thread-safe.
//
// The definition is cached and never polled. It is read again only when something suggests that it
// has changed: a shard refuses it, or a request does not fit its schema.
class CollectionState {
 public:
  CollectionState(std::shared_ptr<store::Catalog> catalog,
                  std::shared_ptr<archive::Database> database, std::string name)
      : catalog_(std::move(catalog)), database_(std::move(database)), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  store::Catalog& catalog() const { return *catalog_; }

  // Null if none has been loaded.
  std::shared_ptr<Backend> cached() const;
  std::shared_ptr<Backend> cached_or_loaded(redis::Call& call);

  // Reads the catalog. The result is the cached one if the definition has not changed.
  std::shared_ptr<Backend> reload(redis::Call& call);
  void forget();

  // The backend that replaces one that a shard refused. Throws `data_loss` if there is none.
  std::shared_ptr<Backend> replacement(const Backend& refused, const store::ShardMismatch& mismatch,
                                       redis::Call& call);

  Error damaged(const store::ShardMismatch& mismatch) const;

  // Returns operation(backend), running it again for as long as it fails for an outdated
  // definition. So it must have no effect when it fails that way.
  template <typename Operation>
  auto with_backend(redis::Call& call, const Operation& operation);

  // Runs `query` through remote::Engine::keep_warm for every later generation.
  void remember_warm(Query query, std::vector<std::string> restrictions);

 private:
  struct WarmQuery {
    Query query;
    std::vector<std::string> restrictions;
  };

  static bool depends_on_schema(ErrorCode code);
  void rewarm(Backend& backend);

  std::shared_ptr<store::Catalog> catalog_;
  std::shared_ptr<archive::Database> database_;
  std::string name_;
  mutable std::mutex mutex_;
  std::shared_ptr<Backend> backend_;
  std::vector<WarmQuery> warm_queries_;
};

template <typename Operation>
auto CollectionState::with_backend(redis::Call& call, const Operation& operation) {
  for (std::shared_ptr<Backend> backend = cached_or_loaded(call);;) {
    try {
      return operation(*backend);
    } catch (const store::ShardMismatch& mismatch) {
      backend = replacement(*backend, mismatch, call);
    } catch (const Error& error) {
      if (!depends_on_schema(error.code())) {
        throw;
      }
      std::shared_ptr<Backend> latest = reload(call);
      if (latest == backend) {
        throw;
      }
      backend = std::move(latest);
    }
  }
}

}  // namespace riffle::engine
