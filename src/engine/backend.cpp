#include "engine/backend.h"

namespace riffle::engine {

Backend::Backend(store::Store opened, const Backend* previous)
    : store(std::make_shared<const store::Store>(std::move(opened))), writes(*store) {
  if (previous != nullptr && previous->store->definition().epoch == store->definition().epoch &&
      previous->store->generation() == store->generation() &&
      previous->schema().json() == schema().json()) {
    remote = previous->remote;
    local = previous->local;
    return;
  }
  remote = std::make_shared<remote::Engine>(store);
  if (store->options().engine == Engine::local) local = std::make_shared<local::Engine>(store);
}

}  // namespace riffle::engine
