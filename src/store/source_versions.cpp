#include "store/source_versions.h"

#include <fmt/core.h>
#include <xxhash.h>

#include "model/row.h"
#include "read_tombstones.lua.h"
#include "tombstones.lua.h"

namespace riffle::store {
namespace {

std::string tombstone_tag(const Field& field) {
  return fmt::format(
      "{:08x}", XXH32(field.name.data(), field.name.size(), static_cast<XXH32_hash_t>(field.type)));
}

}  // namespace

redis::Pipeline& call_read_tombstones(const Store& store, redis::Pipeline& pipeline, size_t shard) {
  static const redis::Script kRead =
      shard_script(fmt::format("{}{}", embedded::tombstones_lua, embedded::read_tombstones_lua));
  return store.call_script(pipeline, kRead, shard, {});
}

SourceVersions::SourceVersions(const Schema& schema)
    : column_(*schema.version()), tag_(tombstone_tag(schema.field(column_))), packer_(schema) {}

void SourceVersions::start(const std::optional<StoredRecord>& current, std::string_view tombstone) {
  stored_ = current ? version_in(packer_.pack(current->json, current->created)) : "";
  deleted_ = tombstone.starts_with(tag_) ? tombstone.substr(tag_.size()) : "";
  has_new_tombstone_ = false;
}

bool SourceVersions::admit(const Write& write) {
  if (write.draft) {
    const std::string_view version = version_in(write.draft->row);
    if (version < stored_ || (version <= deleted_ && !deleted_.empty())) {
      return false;
    }
    stored_ = version;
    return true;
  }
  if (write.source_version && *write.source_version < std::max(stored_, deleted_)) {
    return false;
  }
  const std::string version = write.source_version.value_or(stored_);
  if (write.is_remembered && version > deleted_) {
    deleted_ = version;
    has_new_tombstone_ = true;
  }
  stored_.clear();
  return true;
}

std::optional<std::string> SourceVersions::new_tombstone() const {
  return has_new_tombstone_ ? std::optional(tag_ + deleted_) : std::nullopt;
}

std::string_view SourceVersions::version_in(std::string_view row) const {
  return Row(row)[column_].value().value_or("");
}

}  // namespace riffle::store
