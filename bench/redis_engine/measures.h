#pragma once

#include <cstdint>
#include <string>

#include "report.h"
#include "support/redis_server.h"

namespace riffle::bench {

// Pages, new filters and writes, on the workload's table of users in JSON Lines.
void measure_users(const std::string& path, const test::RedisServer& server, Report& report);

// Pages from `rows` narrow records, and from 16 shards of that many each.
void measure_scale(uint64_t rows, const test::RedisServer& server, Report& report);

}  // namespace riffle::bench
