#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "http/server.h"
#include "http_client.h"
#include "riffle/riffle.h"
#include "support/redis_server.h"

namespace riffle::test {

using nlohmann::json;

inline json json_of(const Reply& reply) {
  return json::parse(reply.body);
}

inline json ids_of(const Reply& reply) {
  const json page = json_of(reply);
  json ids = json::array();
  for (const json& item : page.at("items")) {
    ids.push_back(item.at("id"));
  }
  return ids;
}

// `detail` is a part of the document's.
inline testing::AssertionResult is_problem(const Reply& reply, int status, std::string_view code,
                                           std::string_view detail = "") {
  const json problem = reply.status == status ? json::parse(reply.body, nullptr, false) : json();
  if (problem.is_object() && reply.headers.at("Content-Type") == "application/problem+json" &&
      problem.at("status") == status && problem.at("code") == code &&
      problem.at("detail").get<std::string>().find(detail) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << reply.status << " " << reply.body.substr(0, 500);
}

// A service on a free port, over a part of the shared Redis that it has to itself.
struct TestService {
  explicit TestService(http::ServerOptions options = {}, Engine engine = Engine::local,
                       const std::string& prefix = unique_prefix(),
                       const std::string& url = shared_redis().url())
      : client(url, {.engine = engine, .prefix = prefix}),
        server(client, on_a_free_port(std::move(options))) {}

  static http::ServerOptions on_a_free_port(http::ServerOptions options) {
    options.listen = "127.0.0.1:0";
    return options;
  }

  HttpClient connect(const std::string& key = "") const {
    return HttpClient(server.port(),
                      key.empty() ? Headers{} : Headers{{"Authorization", "Bearer " + key}});
  }

  Client client;
  http::Server server;
};

inline const std::string kShop = "/v1/collections/shop";

// Seven products: ids 1 to 7, at ten times that price, the odd ones of tenant 1 and the rest of 2.
inline Collection create_shop(const Client& client) {
  Collection shop = client.create("shop", R"({"id": "id", "shards": 2, "fields": {"id": "int",
      "name": "text", "colour": "keyword", "price": "int", "tenant": "int"}})");
  for (int id = 1; id <= 7; ++id) {
    shop.put(json{{"id", id},
                  {"name", "山 lamp " + std::to_string(id)},
                  {"colour", id <= 4 ? "red" : "blue"},
                  {"price", 10 * id},
                  {"tenant", 2 - id % 2}}
                 .dump());
  }
  shop.load_index();
  return shop;
}

}  // namespace riffle::test
