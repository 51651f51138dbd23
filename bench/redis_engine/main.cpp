// Times the redis engine against plain Redis commands on the same server, with the page cache off.

#include <exception>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "measures.h"

int main(int argc, char** argv) try {
  using namespace riffle;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 2 || (words[0] != "users" && words[0] != "scale")) {
    fmt::print(stderr,
               "usage: redis_engine_bench users USERS.jsonl\n"
               "       redis_engine_bench scale ROWS_PER_SHARD\n"
               "Exits with 1 if a target is missed.\n");
    return 2;
  }
  const test::RedisServer server;
  bench::Report report;
  if (words[0] == "users") {
    bench::measure_users(words[1], server, report);
  } else {
    bench::measure_scale(std::stoull(words[1]), server, report);
  }
  return report.all_met() ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
