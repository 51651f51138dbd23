#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "engine/collection_state.h"
#include "engine/editor.h"
#include "riffle/record.h"
#include "store/write.h"

namespace riffle::engine {

// Any number of writes, each atomic by itself, and those to one id in order.
struct BulkWrite {
  size_t count = 0;
  bool inserts = false;

  // Makes the write at `index`, or throws its refusal. It may be asked again under a new schema,
  // and on another thread.
  std::function<store::Write(Editor& editor, size_t index, int64_t new_id)> make{};

  // About how much memory the write at `index` takes. Optional.
  std::function<size_t(size_t index)> bytes{};
};

// Throws if Redis fails: `unavailable` only if nothing at all was written.
WriteResult apply(const BulkWrite& bulk, CollectionState& state,
                  std::span<const std::string> restrictions);

// Readies Redis for `count` writes that may insert, and returns the first of their new ids.
int64_t prepare_inserts(store::Catalog& catalog, const Backend& backend, size_t count,
                        redis::Call& call);

}  // namespace riffle::engine
