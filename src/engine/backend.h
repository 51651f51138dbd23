#pragma once

#include <memory>

#include "local/engine.h"
#include "remote/engine.h"
#include "store/store.h"
#include "store/write_queue.h"

namespace riffle::engine {

// What serves a collection for as long as its definition stays the same.
struct Backend {
  // Takes over the engines of `previous`, which may be null, if they read the same generation.
  Backend(store::Store opened, const Backend* previous);

  const Schema& schema() const { return store->schema(); }

  std::shared_ptr<const store::Store> store;
  store::WriteQueue writes;
  std::shared_ptr<remote::Engine> remote;
  std::shared_ptr<local::Engine> local;  // Null on the redis engine.
};

}  // namespace riffle::engine
