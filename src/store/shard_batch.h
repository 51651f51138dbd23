#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/row_packer.h"
#include "store/derived_changes.h"
#include "store/draft.h"
#include "store/store.h"

namespace riffle::store {

// One call of write.lua: changes to distinct records of one shard, worked out from one read.
// The read's replies and the ids must outlive it.
class ShardBatch {
 public:
  ShardBatch(const Store& store, size_t shard, const ShardRead& read);

  // `before` is the encoded record as it was read, or empty. `after` is null for a delete.
  void change(std::string_view id, std::string_view before, const Draft* after, uint64_t version,
              int64_t created);

  // Gives an unchanged record its row and view members in the next generation. Throws
  // `invalid_record` if it does not fit there.
  void backfill(std::string_view id, std::string_view record);

  // Makes the batch depend on the id's tombstone being `before`, and replaces it with `after`.
  void change_tombstone(std::string_view id, std::string_view before,
                        std::optional<std::string> after);

  // Makes it depend on the id's record, of which `version` is 0 if there is none.
  void expect(std::string_view id, uint64_t version);

  // Makes the batch the commit of a move to or from the archive.
  void change_tier(const Tier& tier) { tier_ = tier; }

  bool empty() const { return ids_.empty(); }
  bool is_full() const;

  // The nonce of the log entry that it would add.
  uint64_t nonce() const { return nonce_; }

  void append_to(redis::Pipeline& pipeline) const;

 private:
  uint64_t choose_chunk(const std::optional<StoredRecord>& before, size_t json_bytes);
  RowPacker& packer(size_t generation);
  std::optional<DerivedChanges::Placed> old_row(size_t generation, const StoredRecord& record);

  const Store& store_;
  size_t shard_;
  ShardRead read_;
  uint64_t nonce_;

  std::vector<std::string_view> ids_;
  std::string versions_;
  std::vector<std::pair<std::string_view, std::string>> stored_;
  std::vector<std::string_view> deleted_;
  std::vector<std::pair<std::string_view, std::string_view>> tombstones_read_;
  std::vector<std::pair<std::string_view, std::string>> tombstones_;
  int64_t count_change_ = 0;
  uint64_t placed_bytes_ = 0;
  size_t bytes_ = 0;
  std::string log_body_;
  std::optional<Tier> tier_;
  std::string row_;  // Scratch.

  // The current generation, then the next if there is one.
  std::vector<DerivedChanges> derived_;
  std::vector<RowPacker> packers_;  // Made when first needed.
};

}  // namespace riffle::store
