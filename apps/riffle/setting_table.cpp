#include "setting_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace riffle::cli {

std::vector<Setting> setting_table(Settings& settings) {
  Options& options = settings.options;
  http::ServerOptions& server = settings.server;
  return {
      {"redis_url", "URL", &settings.redis_url,
       "redis://, rediss://, unix:// or redis+sentinel://. Without it, the private server",
       "redis"},
      {"data_dir", "FOLDER", &settings.data_folder,
       "Where the private server keeps its data, in place of ./riffle-data"},
      {"idle_timeout", "TIME", &settings.idle_timeout,
       "The private server stops when no command has used it for this long"},
      {"engine", "local|redis", &settings.engine,
       "What answers queries: local for serve and demo, otherwise redis"},
      {"prefix", "TEXT", &options.prefix, "Starts every key that Riffle keeps in Redis"},
      {"timeout", "TIME", &options.timeout, "For one call to Redis, or one step of a long job"},
      {"tls_ca_file", "FILE", &options.tls.ca_file,
       "The authorities to trust for rediss://, in place of the system's"},
      {"tls_certificate_file", "FILE", &options.tls.certificate_file, "A client certificate"},
      {"tls_key_file", "FILE", &options.tls.key_file, "The client certificate's key"},
      {"sentinel_user", "NAME", &options.sentinel_user, "The user for the Sentinels themselves"},
      {"sentinel_password", "TEXT", &options.sentinel_password, "That user's password"},
      {"wait_replicas", "N", &options.wait_replicas,
       "A write is acknowledged once this many replicas hold it"},
      {"log_bytes", "SIZE", ByteCount{&options.log_bytes},
       "How much of a collection's latest changes Redis keeps"},
      {"local_memory_bytes", "SIZE", ByteCount{&options.local_memory_bytes},
       "The local engine's budget for each collection"},
      {"result_set_ttl", "TIME", &options.result_set_ttl, "How long an unused result set is kept"},
      {"max_result_sets", "N", &options.max_result_sets, "Result sets kept for each collection"},
      {"max_result_set_members", "N", &options.max_result_set_members,
       "Members of all the result sets of a collection"},
      {"page_cache_bytes", "SIZE", ByteCount{&options.page_cache_bytes},
       "The redis engine's cache of pages, for each collection"},
      {"max_scans", "N", &options.max_scans, "Scans of one collection that run at once"},
      {"archive_url", "URL", &options.archive_url,
       "The mysql:// or postgres:// database that old records move to"},
      {"archive_interval", "TIME", &settings.archive_interval,
       "How long serve waits between archive runs; 0 turns them off"},
      {"backfill_ttl", "TIME", &options.backfill_ttl,
       "How long Redis keeps what the archive answered"},
      {"listen", "HOST:PORT", &server.listen, "Where serve listens"},
      {"keys", "JSON", &server.keys, "API keys. Without any, serve listens on loopback only",
       "api_keys"},
      {"cors_origins", "LIST", &server.cors_origins, "Origins whose web pages may call serve"},
      {"request_timeout", "TIME", &server.request_timeout, "How long an HTTP client may stall"},
      {"slow_query", "TIME", &server.slow_query, "serve logs the queries that take longer"},
      {"max_pending_requests", "N", &server.max_pending_requests,
       "Beyond these, serve answers 503 at once"},
      {"warm", "JSON", &settings.warm, "Queries that serve builds at its start and keeps current"},
  };
}

std::string Setting::flag() const {
  std::string name = fmt::format("--{}", flag_name.empty() ? key : flag_name);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string Setting::variable() const {
  std::string name = "RIFFLE_";
  for (const char letter : key) {
    name += static_cast<char>(std::toupper(letter));
  }
  return name;
}

bool Setting::is_called(std::string_view name) const {
  return name == key || (!flag_name.empty() && name == flag_name);
}

std::string Setting::usage() const {
  return fmt::format("{} {}", flag(), placeholder);
}

std::string Setting::description() const {
  const std::string value = show_setting(target);
  return value.empty() ? std::string(help) : fmt::format("{} (default {})", help, value);
}

void Setting::set(const std::string& text, std::string_view origin) const {
  try {
    parse_setting(text, target);
  } catch (const Error& error) {
    throw Error(ErrorCode::invalid_setting, fmt::format("{}: {}", origin, error.what()));
  }
}

}  // namespace riffle::cli
