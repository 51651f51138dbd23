#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "archive/archive.h"
#include "local/engine.h"
#include "remote/engine.h"
#include "store/store.h"
#include "store/write_queue.h"

namespace riffle::engine {

// What serves a collection for as long as its definition stays the same.
struct Backend {
  // Takes over the engines of `previous`, which may be null, if they read the same generation.
  Backend(store::Store opened, std::shared_ptr<archive::Database> database,
          const Backend* previous);

  const Schema& schema() const { return store->schema(); }

  // These read both Redis and the archive. Otherwise they are as the engines' and the store's.
  Answer answer(const Plan& plan, redis::Call& call, bool& is_local) const;
  std::vector<std::string> all_keys(const Plan& plan, redis::Call& call) const;

  // A record that `wanted` does not match may be left out.
  std::vector<std::optional<std::string>> fetch(std::span<const std::string> ids,
                                                const Filter& wanted, redis::Call& call) const;

  std::shared_ptr<const store::Store> store;
  std::shared_ptr<archive::Database> database;
  std::optional<archive::Archive> archive;  // If the schema has one.
  store::WriteQueue writes;
  std::shared_ptr<remote::Engine> remote;
  std::shared_ptr<local::Engine> local;  // Null on the redis engine.
};

}  // namespace riffle::engine
