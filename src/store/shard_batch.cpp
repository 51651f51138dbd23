#include "store/shard_batch.h"

#include <fmt/core.h>

#include <bit>

#include "store/little_endian.h"
#include "store/random_token.h"
#include "tombstones.lua.h"
#include "write.lua.h"

namespace riffle::store {
namespace {

void append_pairs(redis::Pipeline& pipeline, const auto& pairs) {
  pipeline.arg(2 * pairs.size());
  for (const auto& [id, bytes] : pairs) {
    pipeline.arg(id).arg(bytes);
  }
}

}  // namespace

ShardBatch::ShardBatch(const Store& store, size_t shard, const ShardRead& read)
    : store_(store), shard_(shard), read_(read), nonce_(random_token()) {
  derived_.emplace_back(store.definition().current, false);
  if (store.definition().next) {
    derived_.emplace_back(*store.definition().next, true);
  }
}

void ShardBatch::change(std::string_view id, std::string_view before, const Draft* after,
                        uint64_t version, int64_t created) {
  const auto old = before.empty() ? std::nullopt : std::optional(StoredRecord::decode(before));
  const uint64_t chunk = after != nullptr ? choose_chunk(old, after->json.size()) : 0;
  for (size_t generation = 0; generation < derived_.size(); ++generation) {
    std::optional<DerivedChanges::Placed> placed;
    if (after != nullptr) {
      row_ = generation == 0 ? after->row : after->next_row;
      RowPacker::append_created(row_, created);
      placed = {row_, chunk};
    }
    derived_[generation].replace(id, old ? old_row(generation, *old) : std::nullopt, placed);
  }

  std::string_view stored;
  if (after != nullptr) {
    stored = stored_.emplace_back(id, StoredRecord{version, created, chunk, after->json}.encode())
                 .second;
  } else {
    deleted_.push_back(id);
  }
  count_change_ += (after != nullptr ? 1 : 0) - (old ? 1 : 0);
  bytes_ += before.size() + stored.size();
  append_change(log_body_, id, before, stored);
  expect(id, old ? old->version : 0);
}

void ShardBatch::backfill(std::string_view id, std::string_view record) {
  const StoredRecord stored = StoredRecord::decode(record);
  const DerivedChanges::Placed placed{packer(1).pack(stored.json, stored.created), stored.chunk};
  derived_[1].replace(id, placed, placed);
  bytes_ += record.size();
  expect(id, stored.version);
}

void ShardBatch::change_tombstone(std::string_view id, std::string_view before,
                                  std::optional<std::string> after) {
  tombstones_read_.emplace_back(id, before);
  if (after) {
    tombstones_.emplace_back(id, std::move(*after));
  }
}

bool ShardBatch::is_full() const {
  constexpr size_t kEnoughBytes = 256 << 10;
  constexpr size_t kEnoughOperations = 2048;
  size_t operations = 0;
  for (const DerivedChanges& changes : derived_) {
    operations += changes.operations();
  }
  return bytes_ >= kEnoughBytes || operations >= kEnoughOperations;
}

void ShardBatch::append_to(redis::Pipeline& pipeline) const {
  static const redis::Script kWrite =
      logging_script(fmt::format("{}{}", embedded::tombstones_lua, embedded::write_lua));

  // A backfill alone leaves the current generation out: a repair runs while its keys are missing.
  const auto touched = std::span(derived_).subspan(log_body_.empty() ? 1 : 0);
  std::vector<std::string> keys = {store_.keys().log(shard_), store_.keys().records(shard_)};
  for (const DerivedChanges& changes : touched) {
    store_.keys().append_derived(keys, shard_, changes.generation());
  }

  store_.call_script(pipeline, kWrite, shard_, std::move(keys));
  pipeline.arg(read_.revision).arg(read_.fence).arg(read_.head.to_string()).arg(versions_);
  pipeline.arg(ids_.size());
  for (const std::string_view id : ids_) {
    pipeline.arg(id);
  }
  pipeline.arg(tombstones_read_.empty() ? "0" : "1");
  if (!tombstones_read_.empty()) {
    append_pairs(pipeline, tombstones_read_);
  }
  append_pairs(pipeline, stored_);
  pipeline.arg(deleted_.size());
  for (const std::string_view id : deleted_) {
    pipeline.arg(id);
  }
  pipeline.arg(count_change_).arg(placed_bytes_);
  append_pairs(pipeline, tombstones_);
  for (const DerivedChanges& changes : touched) {
    changes.append_arguments(pipeline);
  }
  pipeline.arg(log_body_).arg(nonce_).arg(store_.shard_log_bytes());
  if (tier_) {
    pipeline.arg(tier_text(*tier_));
  }
}

void ShardBatch::expect(std::string_view id, uint64_t version) {
  ids_.push_back(id);
  append_little_endian(versions_, version);
}

// Chunks are filled by the size of records, not of rows, so that they suit every generation. A
// record keeps its chunk until it outgrows a power of two, so a chunk at most doubles. Writers that
// race fill the same chunk, which only makes it larger.
uint64_t ShardBatch::choose_chunk(const std::optional<StoredRecord>& before, size_t json_bytes) {
  constexpr uint64_t kRecordBytesPerChunk = 8192;
  if (before && std::bit_width(json_bytes) <= std::bit_width(before->json.size())) {
    return before->chunk;
  }
  placed_bytes_ += json_bytes;
  return (read_.placed_bytes + placed_bytes_) / kRecordBytesPerChunk;
}

RowPacker& ShardBatch::packer(size_t generation) {
  while (packers_.size() <= generation) {
    packers_.emplace_back(*derived_[packers_.size()].generation().schema);
  }
  return packers_[generation];
}

std::optional<DerivedChanges::Placed> ShardBatch::old_row(size_t generation,
                                                          const StoredRecord& record) {
  try {
    return {{packer(generation).pack(record.json, record.created), record.chunk}};
  } catch (const Error&) {
    // A record that does not fit the next generation has no row there.
    if (generation == 0) {
      throw;
    }
    return std::nullopt;
  }
}

}  // namespace riffle::store
