#include <random>

#include <fmt/core.h>

#include "measures.h"
#include "raw_redis.h"
#include "riffle/riffle.h"

namespace riffle::bench {
namespace {

constexpr uint64_t kShards = 16;

Collection load_narrow(const Client& client, const std::string& name, uint64_t rows) {
  constexpr size_t kBatch = 20'000;
  Collection collection = client.create(
      name, R"({"id": "id", "fields": {"id": "int", "at": "int"}, "views": [{"sort": "-at"}]})");
  std::mt19937 random(1);
  std::vector<std::string> records;
  for (uint64_t id = 1; id <= rows; ++id) {
    records.push_back(fmt::format(R"({{"id":{},"at":{}}})", id, random()));
    if (records.size() == kBatch || id == rows) {
      collection.put_many(records);
      records.clear();
    }
  }
  return collection;
}

}  // namespace

void measure_scale(uint64_t rows, const test::RedisServer& server, Report& report) {
  const Client client(server.url(), {.page_cache_bytes = 0});
  const Collection small = load_narrow(client, "small", rows);
  const Collection large = load_narrow(client, "large", kShards * rows);

  std::mt19937_64 random(2);
  const auto first = [](const Collection& from) {
    return [&](size_t) { from.query({.sort = "-at"}); };
  };
  const auto any = [&](const Collection& from, uint64_t size) {
    return [&, size](size_t) { from.query({.sort = "-at", .offset = random() % size}); };
  };
  const std::vector<double> firsts = race(2000, {first(large), first(small)});
  const std::vector<double> deep = race(1000, {any(large, kShards * rows), any(small, rows)});
  const std::string peer = fmt::format("{} rows", rows);
  const std::string size = fmt::format("{} shards of {}", kShards, rows);
  report.at_most("first page, " + size, firsts[0], peer, firsts[1], 2);
  report.at_most("page at a random offset, " + size, deep[0], peer, deep[1], 2);

  RawRedis raw(server.port());
  RawRedis::Words unite = strings_in(*raw.call({"KEYS", "*:large:*view*"}));
  unite.insert(unite.begin(), {"ZUNIONSTORE", "union", std::to_string(unite.size())});
  const double united = milliseconds_for([&] {
    raw.call(unite);
    raw.call({"ZRANGE", "union", "0", "19"});
  });
  report.faster("page at a random offset, " + size, deep[0], "ZUNIONSTORE", united, 1000);
}

}  // namespace riffle::bench
