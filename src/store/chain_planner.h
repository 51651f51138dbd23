#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <boost/container/small_vector.hpp>

#include "store/shard_batch.h"
#include "store/source_versions.h"
#include "store/write.h"

namespace riffle::store {

// The writes to one id, in order, as indexes.
using Chain = boost::container::small_vector<size_t, 1>;

// Works out what writes would do, without I/O. The schema and the writes must outlive it.
class ChainPlanner {
 public:
  ChainPlanner(const Schema& schema, std::span<Write* const> writes);

  // A record that the write at index `i` inserts gets `first + i` as its `_created`.
  void number_inserts_from(int64_t first) { first_created_ = first; }

  // Plays the chain over the record and the tombstone as they were read, either of which may be
  // empty. Gives each write the outcome that it has if `batch` applies, and adds their net change.
  void plan(const Chain& chain, std::string_view before, std::string_view tombstone,
            ShardBatch& batch);

 private:
  void plan_tombstone(std::string_view id, std::string_view before, bool changes_record,
                      ShardBatch& batch) const;
  void decide(Write& write, const std::optional<StoredRecord>& current, int64_t created);

  std::span<Write* const> writes_;
  std::optional<SourceVersions> versions_;
  int64_t first_created_ = 0;
  uint64_t next_version_;
};

}  // namespace riffle::store
