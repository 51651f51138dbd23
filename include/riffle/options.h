#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

namespace riffle {

enum class Engine {
  redis,  // Keeps nothing in the process: views, result sets and scans in Redis.
  local,  // Keeps a columnar index in the process, current from Redis's log.
};

// For rediss:// URLs. The server's certificate and host name are always verified.
struct TlsOptions {
  std::string ca_file{};  // Empty: the system's authorities.
  std::string certificate_file{};
  std::string key_file{};
};

struct Options {
  Engine engine = Engine::redis;

  // Starts every key that Riffle keeps in Redis.
  std::string prefix = "riffle";

  // For one call. Bulk writes, exports, alter and verify get this long for each step.
  std::chrono::milliseconds timeout = std::chrono::seconds(30);

  TlsOptions tls{};
  std::string sentinel_user{};
  std::string sentinel_password{};

  // A write is acknowledged only once this many replicas hold it.
  unsigned wait_replicas = 0;

  // How much of a collection's latest changes Redis keeps, over all its shards.
  uint64_t log_bytes = uint64_t{64} << 20;

  // The local engine's budget for each collection.
  uint64_t local_memory_bytes = uint64_t{8} << 30;

  // The redis engine's budgets for each collection. 0 turns that cache off.
  std::chrono::milliseconds result_set_ttl = std::chrono::minutes(10);
  size_t max_result_sets = 256;
  uint64_t max_result_set_members = 2'000'000;
  uint64_t page_cache_bytes = uint64_t{16} << 20;

  // How many scans of one collection this process runs at once.
  unsigned max_scans = 4;

  // The mysql:// or postgres:// database for collections whose schema has `archive`.
  std::string archive_url{};

  // How long Redis keeps what that database answered. 0 turns this cache off.
  std::chrono::milliseconds backfill_ttl = std::chrono::minutes(10);
};

}  // namespace riffle
