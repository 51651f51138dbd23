#include "store/eviction.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "model/value.h"
#include "riffle/error.h"

namespace riffle::store {
namespace {

std::vector<redis::Replies> memory_info(redis::Client& redis, redis::Call& call) {
  redis::Pipeline pipeline;
  pipeline.command("INFO").arg("memory");
  return redis.read_from_each_master(pipeline, call);
}

// Empty if there is no such field.
std::string_view info_field(const redis::Replies& info, std::string_view name) {
  std::string_view text = info[0].string();
  const size_t field = text.find(fmt::format("\n{}:", name));
  if (field == std::string_view::npos) {
    return {};
  }
  text.remove_prefix(field + name.size() + 2);
  return text.substr(0, text.find_first_of("\r\n"));
}

}  // namespace

std::optional<std::string> eviction_risk(redis::Client& redis, redis::Call& call) {
  for (const redis::Replies& info : memory_info(redis, call)) {
    const std::string_view policy = info_field(info, "maxmemory_policy");
    if (policy.starts_with("allkeys")) {
      return fmt::format(
          "Redis at {} has the maxmemory-policy {}, which can evict records; set it to noeviction "
          "or volatile-lru",
          redis.address(), policy);
    }
  }
  return std::nullopt;
}

bool has_room_for_cache(redis::Client& redis, uint64_t bytes, redis::Call& call) {
  const std::vector<redis::Replies> masters = memory_info(redis, call);
  return std::ranges::all_of(masters, [&](const redis::Replies& info) {
    const uint64_t limit = parse_integer(info_field(info, "maxmemory")).value_or(0);
    const uint64_t used = parse_integer(info_field(info, "used_memory")).value_or(0);
    return limit == 0 || used + bytes / masters.size() <= limit - limit / 10;
  });
}

void EvictionGuard::require_safe(redis::Client& redis, redis::Call& call) {
  if (call.began < safe_until_.load()) {
    return;
  }
  if (const std::optional<std::string> risk = eviction_risk(redis, call)) {
    throw Error(ErrorCode::unsafe_redis, *risk);
  }
  safe_until_ = call.began + std::chrono::seconds(1);
}

}  // namespace riffle::store
