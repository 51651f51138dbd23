#include "store/eviction.h"

#include <fmt/core.h>

#include "riffle/error.h"

namespace riffle::store {

std::optional<std::string> eviction_risk(redis::Client& redis, redis::Call& call) {
  constexpr std::string_view kField = "maxmemory_policy:";
  redis::Pipeline pipeline;
  pipeline.command("INFO").arg("memory");
  for (const redis::Replies& replies : redis.read_from_each_master(pipeline, call)) {
    const std::string_view info = replies[0].string();
    const size_t field = info.find(kField);
    if (field == std::string_view::npos) continue;
    std::string_view policy = info.substr(field + kField.size());
    policy = policy.substr(0, policy.find_first_of("\r\n"));
    if (policy.starts_with("allkeys")) {
      return fmt::format(
          "Redis at {} has the maxmemory-policy {}, which can evict records; set it to noeviction "
          "or volatile-lru",
          redis.address(), policy);
    }
  }
  return std::nullopt;
}

void EvictionGuard::require_safe(redis::Client& redis, redis::Call& call) {
  if (call.began < safe_until_.load()) return;
  if (const std::optional<std::string> risk = eviction_risk(redis, call)) {
    throw Error(ErrorCode::unsafe_redis, *risk);
  }
  safe_until_ = call.began + std::chrono::seconds(1);
}

}  // namespace riffle::store
