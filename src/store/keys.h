#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/definition.h"

namespace riffle::store {

// The field of a shard's records that is no id. It keeps the key in being, and a copy of the
// shard's tier for a repair.
inline constexpr std::string_view kNoId = "\xFF";

// Throws `invalid_request` unless `name` can name a collection or a feed.
void require_valid_name(std::string_view name);

inline std::string catalog_key(const std::string& prefix) {
  return prefix + ":catalog";
}

// XXH3-64 of the id's value, modulo `shards`.
size_t shard_of(std::string_view id, size_t shards);

// The names of a collection's keys: PREFIX:NAME:{EPOCH.N}:ROLE. A shard's keys share its hash tag.
// Those named here always exist, so a missing one is never mistaken for an empty one.
class Keys {
 public:
  Keys(std::string_view prefix, const Definition& definition);

  // Hash: the revision, generation, fence and counts.
  std::string state(size_t shard) const { return key(shard, "state"); }

  // String: the position of the log's last entry.
  std::string head(size_t shard) const { return key(shard, "head"); }

  // Stream: every change, by position.
  std::string log(size_t shard) const { return key(shard, "log"); }

  // Hash: id to StoredRecord, and kNoId.
  std::string records(size_t shard) const { return key(shard, "records"); }

  // Sorted set: chunks of packed rows, scored by their number, and "" at -1.
  std::string rows(size_t shard, uint64_t generation) const;

  // Sorted set: view_members() at score 0, and "".
  std::string view(size_t shard, uint64_t generation, size_t view) const;

  // Appends the rows, then each view.
  void append_derived(std::vector<std::string>& keys, size_t shard, uint64_t generation,
                      size_t views) const;
  void append_derived(std::vector<std::string>& keys, size_t shard,
                      const Generation& generation) const {
    append_derived(keys, shard, generation.number, generation.schema->views().size());
  }

  // Any other key in the shard's slot. Riffle's drop and alter do not know it: give it a TTL.
  std::string key(size_t shard, std::string_view role) const;

 private:
  std::vector<std::string> stems_;  // By shard.
};

}  // namespace riffle::store
