#include "store/keys.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "model/text.h"
#include "redis/layout.h"

namespace riffle::store {

void require_valid_name(std::string_view name) {
  constexpr size_t kLongestName = 128;
  const auto is_allowed = [](char32_t character) {
    return is_word_character(character) || character == '-' || character == '.';
  };
  if (name.empty() || name.size() > kLongestName || !is_utf8(name) ||
      !std::ranges::all_of(to_code_points(name), is_allowed)) {
    throw Error(
        ErrorCode::invalid_request,
        fmt::format("{} is not a valid name: use 1 to {} bytes of letters, digits, _, - and .",
                    excerpt(name), kLongestName));
  }
}

size_t shard_of(std::string_view id, size_t shards) {
  return XXH3_64bits(id.data(), id.size()) % shards;
}

// Shard i takes the first tag whose slot is in the i-th equal part of all slots, so the shards
// spread evenly over a Cluster.
Keys::Keys(std::string_view prefix, const Definition& definition)
    : stems_(definition.current.schema->shards()) {
  for (size_t number = 0, unnamed = stems_.size(); unnamed > 0; ++number) {
    const std::string tag = fmt::format("{}.{}", definition.epoch, number);
    std::string& stem = stems_[redis::slot_of(tag) * stems_.size() / redis::kSlotCount];
    if (!stem.empty()) {
      continue;
    }
    stem = fmt::format("{}:{}:{{{}}}:", prefix, definition.name, tag);
    --unnamed;
  }
}

std::string Keys::rows(size_t shard, uint64_t generation) const {
  return fmt::format("{}rows:{}", stems_[shard], generation);
}

std::string Keys::view(size_t shard, uint64_t generation, size_t view) const {
  return fmt::format("{}view:{}:{}", stems_[shard], generation, view);
}

void Keys::append_derived(std::vector<std::string>& keys, size_t shard, uint64_t generation,
                          size_t views) const {
  keys.push_back(rows(shard, generation));
  for (size_t index = 0; index < views; ++index) {
    keys.push_back(view(shard, generation, index));
  }
}

std::string Keys::key(size_t shard, std::string_view role) const {
  std::string key;
  key.reserve(stems_[shard].size() + role.size());
  key.append(stems_[shard]).append(role);
  return key;
}

}  // namespace riffle::store
