#include <string>
#include <vector>

#include "fixture.h"
#include "http/routes.h"

namespace riffle::test {
namespace {

using http::Role;

http::ServerOptions with_keys() {
  http::ServerOptions options;
  options.keys = {{"admin-key", Role::admin, {}, ""},
                  {"write-key", Role::write, {}, ""},
                  {"read-key", Role::read, {}, ""},
                  {"other-key", Role::admin, {"other"}, ""},
                  {"tenant-key", Role::admin, {}, "tenant = 1"}};
  return options;
}

std::string path_in_shop(const http::Route& route) {
  std::string path(route.path);
  if (const size_t at = path.find("{name}"); at != std::string::npos) {
    path.replace(at, 6, "shop");
  }
  if (const size_t at = path.find("{id}"); at != std::string::npos) {
    path.replace(at, 4, "1");
  }
  return path;
}

TEST(Keys, EveryRouteWithDataNeedsAKnownKey) {
  const TestService service(with_keys());
  for (const http::Route& route : http::all_routes()) {
    const std::string path = path_in_shop(route);
    const bool has_data = path.starts_with("/v1/") || path == "/metrics";
    for (const std::string key : {"", "admin-ke", "admin-key2", "ADMIN-KEY"}) {
      Reply reply = service.connect(key).call(route.method, path);
      EXPECT_EQ(reply.status == 401, has_data) << path;
      EXPECT_EQ(reply.headers["WWW-Authenticate"], has_data ? "Bearer" : "");
    }
  }
  HttpClient stranger = service.connect();
  stranger.send("POST /v1/collections/shop/records HTTP/1.1\r\nContent-Length: 9999999\r\n\r\n");
  EXPECT_TRUE(is_problem(stranger.receive(), 401, "unauthorized"));
}

TEST(Keys, ARoleAllowsItsOwnRoutesAndThoseBelow) {
  const TestService service(with_keys());
  for (const http::Route& route : http::all_routes()) {
    const std::string path = path_in_shop(route);
    const bool reads = route.method == "GET" || path.ends_with("/query");
    const bool administers = !reads && (path == kShop || path.ends_with("/import") ||
                                        (route.method == "DELETE" && path == "/v1/feeds/shop"));
    const auto is_allowed = [&](const std::string& key) {
      return service.connect(key).call(route.method, path).status != 403;
    };
    SCOPED_TRACE(std::string(route.method) + " " + path);
    EXPECT_EQ(is_allowed("read-key"), reads);
    EXPECT_EQ(is_allowed("write-key"), !administers);
    EXPECT_TRUE(is_allowed("admin-key"));
    EXPECT_EQ(is_allowed("other-key"), !route.role || path == "/v1/collections");
    EXPECT_EQ(is_allowed("tenant-key"),
              !administers && !path.starts_with("/v1/feeds") && path != "/metrics");
  }
}

TEST(Keys, AKeySeesOnlyItsCollectionsNames) {
  const TestService service(with_keys());
  create_shop(service.client);
  HttpClient other = service.connect("other-key");
  EXPECT_EQ(other.call("PUT", "/v1/collections/other", R"({"fields": {"a": "int"}})").status, 201);
  EXPECT_EQ(json_of(other.call("GET", "/v1/collections"))["collections"], json({"other"}));
}

// What the tenant's key can learn by every read, and by writes that change nothing.
std::vector<std::string> everything_visible(HttpClient& tenant) {
  std::vector<std::string> answers;
  for (const std::string path :
       {"", "/records/2", "/records/100", "/export", "/export?format=csv", "/records?limit=0",
        "/records?around=2", "/records?around=5&sort=-price&limit=1", "/records?filter=tenant=2",
        "/records?filter=id>0+OR+tenant=2&facets=colour,name,tenant&limit=2&page=2",
        R"(/records?filter=tenant=1&facets=[{"field":"tenant","exclude_own":true}])"}) {
    Reply reply = tenant.call("GET", kShop + path);
    answers.push_back(std::to_string(reply.status) + reply.headers["Link"] + reply.body);
  }
  for (const Headers& headers :
       {Headers{}, Headers{{"If-Match", "*"}}, Headers{{"If-Match", "x"}}}) {
    answers.push_back(
        tenant.call("PATCH", kShop + "/records/2", R"({"price": "x"})", headers).body);
    answers.push_back(
        tenant.call("POST", kShop + "/records/2/increment", R"({"name": 1})", headers).body);
    answers.push_back(tenant.call("DELETE", kShop + "/records/2", "", headers).body);
  }
  for (const std::string filter : {"", "name CONTAINS 'secret'", "price > 15", "tenant = 2"}) {
    const json query{{"filter", filter}, {"explain", true}, {"sort", "price"}};
    json page = json_of(tenant.call("POST", kShop + "/query", query.dump()));
    page["explain"].erase("time_ms");
    answers.push_back(page.dump());
  }
  return answers;
}

TEST(Keys, AKeyWithAFilterGetsTheSameAnswersWhateverElseIsStored) {
  for (const Engine engine : {Engine::local, Engine::redis}) {
    const TestService service(with_keys(), engine);
    const Collection shop = create_shop(service.client);
    HttpClient tenant = service.connect("tenant-key");
    EXPECT_EQ(ids_of(tenant.call("GET", kShop + "/records")), json({1, 3, 5, 7}));
    everything_visible(tenant);  // So that both readings meet warm caches.
    const std::vector<std::string> before = everything_visible(tenant);

    shop.remove(2);
    for (int id = 100; id < 140; ++id) {
      shop.put(json{{"id", id}, {"name", "secret"}, {"price", id}, {"tenant", 2}, {"x", 1}}.dump());
    }
    const std::vector<std::string> after = everything_visible(tenant);
    for (size_t index = 0; index < before.size(); ++index) {
      EXPECT_EQ(before[index], after[index]);
    }
  }
}

TEST(Keys, AKeyWithAFilterCannotUseAnotherKeysCursor) {
  const TestService service(with_keys());
  create_shop(service.client);
  const std::string cursor =
      json_of(service.connect("read-key").call("GET", kShop + "/records?limit=2"))["end_cursor"];
  EXPECT_TRUE(
      is_problem(service.connect("tenant-key").call("GET", kShop + "/records?after=" + cursor), 400,
                 "invalid_cursor"));
}

TEST(Keys, AKeyWithAFilterChangesNothingOutsideIt) {
  const TestService service(with_keys());
  create_shop(service.client);
  HttpClient admin = service.connect("admin-key");
  HttpClient tenant = service.connect("tenant-key");
  const std::string others = kShop + "/export?filter=tenant!=1";
  const std::string before = admin.call("GET", others).body;
  const std::string records = kShop + "/records";

  EXPECT_EQ(tenant.call("PUT", records + "/2", R"({"tenant": 1})").status, 403);
  EXPECT_EQ(tenant.call("PUT", records + "/8", R"({"tenant": 2})").status, 403);
  EXPECT_EQ(tenant.call("PATCH", records + "/1", R"({"tenant": null})").status, 403);
  EXPECT_EQ(tenant.call("POST", records + "/1/increment", R"({"tenant": 1})").status, 403);
  EXPECT_EQ(tenant.call("PATCH", records + "/2", R"({"tenant": 1})").status, 404);
  EXPECT_EQ(tenant.call("POST", records + "/2/increment", R"({"name": 1})").status, 404);
  EXPECT_EQ(tenant.call("DELETE", records + "/2").status, 404);
  const json posted = json_of(tenant.call(
      "POST", records, R"([{"id": 2, "tenant": 1}, {"id": 8}, {"id": 9, "tenant": 1}])"));
  EXPECT_EQ(posted["written"], 1);
  EXPECT_EQ(posted["errors"][0]["code"], "forbidden");
  EXPECT_EQ(json_of(tenant.call("POST", kShop + "/delete", R"({"ids": [1, 2]})"))["deleted"], 1);
  EXPECT_EQ(json_of(tenant.call("POST", kShop + "/delete", R"({"filter": "id > 0"})"))["deleted"],
            4);
  EXPECT_EQ(admin.call("GET", others).body, before);
}

TEST(Keys, UnsafeSettingsAreRefusedWithoutShowingAKey) {
  const Client client(shared_redis().url());
  const auto refusal = [&](const auto& change) {
    http::ServerOptions options = TestService::on_a_free_port({});
    change(options);
    try {
      const http::Server server(client, options);
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::invalid_setting);
      EXPECT_EQ(std::string(error.what()).find("secret"), std::string::npos);
      return true;
    }
    return false;
  };
  using Options = http::ServerOptions;
  const http::ApiKey key{"secret", Role::read, {}, ""};
  EXPECT_TRUE(refusal([](Options& options) { options.listen = "0.0.0.0:0"; }));
  EXPECT_TRUE(refusal([](Options& options) { options.listen = "127.0.0.1"; }));
  EXPECT_TRUE(refusal([](Options& options) { options.listen = "127.0.0.1:70000"; }));
  EXPECT_TRUE(refusal([](Options& options) { options.cors_origins = {"*"}; }));
  EXPECT_TRUE(refusal([](Options& options) { options.cors_origins = {"shop.example"}; }));
  EXPECT_TRUE(refusal([](Options& options) { options.keys = {{"", Role::read, {}, ""}}; }));
  EXPECT_TRUE(refusal([](Options& options) { options.keys = {{"secret", Role::read, {}, " "}}; }));
  EXPECT_TRUE(refusal([&](Options& options) { options.keys = {key, key}; }));
  EXPECT_FALSE(refusal([&](Options& options) { options.keys = {key}; }));
}

TEST(Origins, WithoutKeysAWebPageCannotReachTheService) {
  const TestService service;
  const auto status = [&](const Headers& headers, const char* path = "/v1/collections") {
    return service.connect().call("GET", path, "", headers).status;
  };
  for (const char* host : {"localhost:1", "LOCALHOST", "127.0.0.1:7380", "[::1]:7380", "[::1]"}) {
    EXPECT_EQ(status({{"Host", host}, {"Origin", std::string("http://") + host}}), 200) << host;
  }
  for (const char* host : {"shop.example", "127.0.0.1.shop.example", "localhost.example:80"}) {
    EXPECT_EQ(status({{"Host", host}}), 403) << host;
  }
  for (const char* origin : {"https://shop.example", "null", "http://127.0.0.1:3000"}) {
    EXPECT_EQ(status({{"Origin", origin}}), 403) << origin;
  }
  EXPECT_EQ(status({{"Sec-Fetch-Site", "cross-site"}}), 403);
  EXPECT_EQ(status({{"Sec-Fetch-Site", "cross-site"}}, "/"), 200);
  EXPECT_EQ(status({{"Sec-Fetch-Site", "same-origin"}}), 200);
}

TEST(Origins, CorsIsGrantedToTheListedOriginsOnly) {
  for (http::ServerOptions options : {with_keys(), http::ServerOptions{}}) {
    options.cors_origins = {"https://shop.example"};
    const TestService service(options);
    const Headers listed{{"Origin", "https://shop.example"}};
    Reply preflight = service.connect().call("OPTIONS", kShop + "/query", "", listed);
    EXPECT_EQ(preflight.status, 204);
    EXPECT_TRUE(preflight.headers["Access-Control-Allow-Headers"].starts_with("Authorization"));

    HttpClient reader = service.connect("read-key");
    Reply missing = reader.call("GET", kShop, "", listed);
    EXPECT_EQ(missing.status, 404);
    EXPECT_EQ(missing.headers["Access-Control-Allow-Origin"], "https://shop.example");
    EXPECT_FALSE(reader.call("GET", kShop, "", {{"Origin", "https://other.example"}})
                     .headers.contains("Access-Control-Allow-Origin"));
  }
}

}  // namespace
}  // namespace riffle::test
