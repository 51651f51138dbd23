#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/row_packer.h"
#include "redis/pipeline.h"
#include "store/store.h"
#include "store/write.h"

namespace riffle::store {

// Starts a read of some of a shard's tombstones. Add the ids. The reply has a string for each.
redis::Pipeline& call_read_tombstones(const Store& store, redis::Pipeline& pipeline, size_t shard);

// Judges the writes to one id after another by the schema's `version`, which it must have.
//
// A version is the value of that field, or "", which is lower than any, where it is absent. A put
// must reach the record's version, and exceed that of its last delete: a feed gives a delete the
// version of the last put, which may then come again.
class SourceVersions {
 public:
  explicit SourceVersions(const Schema& schema);

  // Turns to the id that has this record and this tombstone.
  void start(const std::optional<StoredRecord>& current, std::string_view tombstone);

  // Unless the write is stale, takes it as done and returns true.
  bool admit(const Write& write);

  // What the id's tombstone has become, if that is another.
  std::optional<std::string> new_tombstone() const;

 private:
  std::string_view version_in(std::string_view row) const;

  const Column column_;
  const std::string tag_;  // Starts a tombstone, which is void once an alter names another field.
  RowPacker packer_;
  std::string stored_;
  std::string deleted_;
  bool has_new_tombstone_ = false;
};

}  // namespace riffle::store
