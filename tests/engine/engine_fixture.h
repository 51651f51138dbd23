#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "riffle/riffle.h"
#include "support/redis_server.h"
#include "support/refusal.h"

namespace riffle::test {

using Ids = std::vector<int64_t>;

inline Ids ids_in(const std::vector<std::string>& records) {
  Ids ids;
  for (const std::string& record : records) {
    ids.push_back(nlohmann::json::parse(record).at("id"));
  }
  return ids;
}

// A collection with one client that writes and another that reads on the engine under test.
class EngineFixture : public testing::TestWithParam<Engine> {
 protected:
  // `fields` follows an int id, and `rest` follows the fields.
  static std::string schema(std::string_view fields, std::string_view rest = "") {
    return fmt::format(R"({{"id": "id", "fields": {{"id": "int", {}}}{}}})", fields, rest);
  }

  void create(std::string_view fields, const std::vector<std::string>& records = {},
              std::string_view rest = "") {
    writing_client_.create("items", schema(fields, rest));
    EXPECT_EQ(writer_.put_many(records).written, records.size());
    reader_.load_index();
  }

  Ids ids(const Query& query) const { return ids_in(reader_.query(query).items); }

  // The collection's keys whose names end in `role`.
  std::vector<std::string> keys(std::string_view role) const {
    return shared_redis().command({"KEYS", fmt::format("{}:items:*{}", prefix_, role)});
  }

  const std::string prefix_ = unique_prefix();
  const Client writing_client_{shared_redis().url(), {.prefix = prefix_}};
  const Client reading_client_{shared_redis().url(), {.engine = GetParam(), .prefix = prefix_}};
  const Collection writer_ = writing_client_.collection("items");
  const Collection reader_ = reading_client_.collection("items");
};

inline std::string engine_name(const testing::TestParamInfo<Engine>& test) {
  return test.param == Engine::local ? "local" : "redis";
}

}  // namespace riffle::test

#define ON_BOTH_ENGINES(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Engine::redis, Engine::local), engine_name)
