#include "store/log.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "store/little_endian.h"

namespace riffle::store {
namespace {

std::string_view take_sized(std::string_view& body) {
  return take_bytes(body, take_little_endian<uint32_t>(body));
}

std::optional<StoredRecord> take_record(std::string_view& body) {
  const std::string_view bytes = take_sized(body);
  return bytes.empty() ? std::nullopt : std::optional(StoredRecord::decode(bytes));
}

}  // namespace

std::string tier_text(const Tier& tier) {
  if (tier.stamp == 0) {
    return "";
  }
  return fmt::format(" {} {} {} {}", tier.stamp, tier.count, tier.newest, tier.highest_id);
}

Position Position::parse(std::string_view text) {
  const auto take = [&text](auto& number) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc()) {
      throw Error(ErrorCode::data_loss, "a log position is damaged");
    }
    text.remove_prefix(std::min<size_t>(end - text.begin() + 1, text.size()));
  };
  Position position;
  take(position.offset);
  take(position.nonce);
  if (text.empty()) {
    return position;
  }
  Tier& tier = position.tier;
  for (int64_t* number : {&tier.stamp, &tier.count, &tier.newest, &tier.highest_id}) {
    take(*number);
  }
  return position;
}

std::string Position::stream_id() const {
  return fmt::format("{}-{}", offset, nonce);
}

Tiers tiers_at(const Positions& positions) {
  const auto has_moved = [](const Position& position) { return position.tier.stamp != 0; };
  Tiers tiers(std::ranges::any_of(positions, has_moved) ? positions.size() : 0);
  for (size_t shard = 0; shard < tiers.size(); ++shard) {
    tiers[shard] = positions[shard].tier;
  }
  return tiers;
}

void append_change(std::string& body, std::string_view id, std::string_view before,
                   std::string_view after) {
  for (const std::string_view bytes : {id, before, after}) {
    append_little_endian(body, static_cast<uint32_t>(bytes.size()));
    body += bytes;
  }
}

Change take_change(std::string_view& body) {
  Change change;
  change.id = take_sized(body);
  change.before = take_record(body);
  change.after = take_record(body);
  return change;
}

}  // namespace riffle::store
