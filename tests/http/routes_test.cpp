#include "http/routes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "fixture.h"

namespace riffle::test {
namespace {

class RoutesTest : public testing::Test {
 protected:
  Reply call(std::string_view method, const std::string& path, std::string_view body = "",
             Headers headers = {}) {
    return http_.call(method, kShop + path, body, std::move(headers));
  }

  // Follows a link of a reply's Link header.
  std::optional<Reply> follow(const Reply& reply, const std::string& relation) {
    const std::string& links = reply.headers.at("Link");
    const size_t end = links.find(">; rel=\"" + relation + '"');
    if (end == std::string::npos) {
      return std::nullopt;
    }
    const size_t start = links.rfind('<', end) + 1;
    return http_.call("GET", links.substr(start, end - start));
  }

  json ids_after(const Reply& reply, const std::string& relation) {
    const std::optional<Reply> linked = follow(reply, relation);
    return linked ? ids_of(*linked) : json();
  }

  TestService service_;
  Collection shop_ = create_shop(service_.client);
  HttpClient http_ = service_.connect();
};

TEST_F(RoutesTest, PutCreatesACollectionAndThenAltersIt) {
  const std::string path = "/v1/collections/%E5%9F%8E";
  EXPECT_EQ(http_.call("PUT", path, R"({"fields": {"a": "int"}})").status, 201);
  EXPECT_EQ(http_.call("PUT", path, R"({"fields": {"a": "int"}})").status, 200);
  const Reply posted = http_.call("POST", path + "/records", R"({"a": 1, "b": "x"})");
  EXPECT_EQ(json_of(http_.call("GET", posted.headers.at("Location")))["b"], "x");

  EXPECT_EQ(http_.call("PUT", path, R"({"fields": {"a": "int", "b": "text"}})").status, 200);
  EXPECT_EQ(json_of(http_.call("POST", path + "/query", R"({"filter": "b = 'X'"})"))["total"], 1);
  const json description = json_of(http_.call("GET", path));
  EXPECT_EQ(description["count"], 1);
  EXPECT_EQ(description["schema"]["fields"]["b"], "text");
  EXPECT_TRUE(is_problem(http_.call("PUT", path, R"({"fields": {"a": "integer"}})"), 400,
                         "invalid_schema", "integer"));

  EXPECT_EQ(json_of(http_.call("GET", "/v1/collections"))["collections"], json({"shop", "城"}));
  EXPECT_EQ(http_.call("DELETE", path).status, 204);
  EXPECT_TRUE(is_problem(http_.call("GET", path), 404, "unknown_collection"));
}

TEST_F(RoutesTest, AQueryIsTheSameInTheBodyAndInTheUrl) {
  const Reply by_body = call("POST", "/query", R"({"filter": "name CONTAINS $q AND colour IN $c",
      "params": {"q": "山 L", "c": ["red", "blue"]}, "sort": "-price", "limit": 2, "page": 2,
      "fields": ["id", "price"], "facets": ["colour", "tenant"]})",
                             {{"Content-Type", "application/x-www-form-urlencoded"}});
  EXPECT_EQ(ids_of(by_body), json({5, 4}));
  EXPECT_EQ(json_of(by_body)["facets"]["colour"][0], json({{"value", "red"}, {"count", 4}}));
  EXPECT_EQ(by_body.body, call("GET",
                               "/records?filter=name+CONTAINS+$q+AND+colour%20IN+$c"
                               "&param.q=%E5%B1%B1+L&param.c=red&param.c=blue&sort=-price&limit=2"
                               "&page=2&fields=id,price&facets=colour,tenant")
                              .body);
  EXPECT_EQ(ids_of(call("GET", "/records?filter=id+IN+$i&param.i[]=3")), json({3}));
  EXPECT_EQ(json_of(call("GET", "/records?around=5&limit=2"))["position"], 5);
  EXPECT_EQ(json_of(call("GET", "/records?explain=1"))["explain"]["engine"], "local");
  EXPECT_EQ(json_of(call("GET", R"(/records?filter=colour='red'&facets=)"
                                R"([{"field":"colour","exclude_own":true}])"))["facets"]["colour"]
                .size(),
            2);
}

TEST_F(RoutesTest, LinksLeadThroughThePagesByNumberOrByCursor) {
  const std::string target = "/records?filter=price+>+$p&param.p=10&sort=-id&limit=2";
  for (const std::string paging : {"&page=2", "&offset=2", "&around=4"}) {
    const Reply middle = call("GET", target + paging);
    EXPECT_EQ(ids_after(middle, "first"), json({7, 6}));
    EXPECT_EQ(ids_after(middle, "prev"), json({7, 6}));
    EXPECT_EQ(ids_after(middle, "next"), json({3, 2}));
    EXPECT_EQ(ids_after(middle, "last"), json({3, 2}));
  }
  EXPECT_FALSE(follow(call("GET", target), "prev"));
  EXPECT_FALSE(follow(call("GET", target + "&page=3"), "next"));
}

TEST_F(RoutesTest, ABadRequestIsRefusedByItsCause) {
  const Reply typo = call("POST", "/query", R"({"filter": "id > 1 AND prise < 5"})");
  EXPECT_TRUE(is_problem(typo, 400, "invalid_filter", "price"));
  EXPECT_EQ(json_of(typo)["position"], 12);
  EXPECT_TRUE(is_problem(call("POST", "/query", "{"), 400, "invalid_request"));
  EXPECT_TRUE(is_problem(call("GET", "/records?after=abc"), 400, "invalid_cursor"));
  EXPECT_TRUE(is_problem(call("GET", "/records?around=99"), 404, "unknown_record"));
  EXPECT_TRUE(is_problem(call("GET", "/records?limit=ten"), 400, "invalid_request", "limit"));
  EXPECT_TRUE(is_problem(call("GET", "/records?filtre=x"), 400, "invalid_request", "filter"));
  EXPECT_TRUE(is_problem(call("GET", "/records?page=1&page=2"), 400, "invalid_request", "once"));
  EXPECT_TRUE(is_problem(call("GET", "/records?filter=%zz"), 400, "invalid_request", "%25"));
  EXPECT_TRUE(is_problem(call("GET", "/records/%FF"), 400, "invalid_request", "UTF-8"));
  EXPECT_TRUE(is_problem(call("GET", "/\xFF"), 404, "unknown_route"));
  Reply wrong_method = call("POST", "/records/1");
  EXPECT_TRUE(is_problem(wrong_method, 405, "method_not_allowed"));
  EXPECT_EQ(wrong_method.headers["Allow"], "GET, HEAD, PUT, PATCH, DELETE");
}

TEST_F(RoutesTest, DroppingTakesNoFilterThatItWouldIgnore) {
  EXPECT_TRUE(is_problem(call("DELETE", "?filter=id=1"), 400, "invalid_request", "filter"));
  EXPECT_TRUE(is_problem(service_.connect().call("DELETE", kShop, R"({"ids": [1]})"), 413,
                         "limit_exceeded", "no body"));
  EXPECT_EQ(call("DELETE", "/records/").status, 404);
  EXPECT_EQ(shop_.describe().count, 7);
}

TEST_F(RoutesTest, ALateWriteIsCountedAsStale) {
  service_.client.create("fed",
                         R"({"id": "id", "version": "v", "fields": {"id": "int", "v": "int"}})");
  const auto send = [&](std::string_view method, const std::string& path, std::string_view body) {
    return http_.call(method, "/v1/collections/fed" + path, body).body;
  };
  const std::string stale = R"({"written":0,"stale":1,"errors":[]})";
  EXPECT_EQ(send("POST", "/records", R"([{"id": 1, "v": 5}, {"id": 1, "v": 4}])"),
            R"({"written":1,"stale":1,"errors":[]})");
  EXPECT_EQ(send("PUT", "/records/1", R"({"v": 4})"), stale);
  EXPECT_EQ(send("DELETE", "/records/1?version=4", ""), R"({"deleted":0,"stale":1})");
  EXPECT_EQ(send("POST", "/delete", R"({"ids": [1, 2], "version": 6})"),
            R"({"deleted":1,"stale":0})");
  EXPECT_EQ(send("POST", "/records", R"({"id": 2, "v": 6})"), stale);
  EXPECT_TRUE(
      is_problem(call("DELETE", "/records/1?version=4"), 400, "invalid_request", "version"));
}

TEST_F(RoutesTest, PostTakesOneRecordAnArrayOrJsonLines) {
  for (const auto& [body, written] : std::vector<std::pair<std::string, int>>{
           {R"({"id": 10})", 1},
           {"{\"id\": 11,\n \"nested\":\n{\"id\": 99}\n}", 1},
           {"[\n{\"id\": 12, \"name\": \"],\\\"\"},\n{\"id\": 13}]", 2},
           {"\xEF\xBB\xBF{\"id\": 14}\r\n\r\n{\"id\": 15}", 2},
           {"[]", 0}}) {
    EXPECT_EQ(json_of(call("POST", "/records", body)),
              json({{"written", written}, {"stale", 0}, {"errors", json::array()}}))
        << body;
  }
  EXPECT_TRUE(is_problem(call("POST", "/records", R"([{"id": 16}, {"id": 17})"), 400,
                         "invalid_request", "nothing was written"));
  EXPECT_EQ(ids_of(call("GET", "/records?filter=id>7")), json({10, 11, 12, 13, 14, 15}));
}

TEST_F(RoutesTest, ABadLineRefusesOnlyThatRecord) {
  const Reply reply =
      call("POST", "/records", "{\"id\": 10\n{\"id\": 11}\n{\"id\": 12, \"price\": \"dear\"}\n");
  EXPECT_TRUE(is_problem(reply, 422, "invalid_record"));
  const json result = json_of(reply);
  EXPECT_EQ(result["written"], 1);
  ASSERT_EQ(result["errors"].size(), 2);
  EXPECT_EQ(result["errors"][0]["index"], 0);
  EXPECT_EQ(result["errors"][1]["index"], 2);
  EXPECT_TRUE(shop_.get(11));
  EXPECT_EQ(json_of(call("POST", "/records", R"({"id": "x"})"))["errors"].size(), 1);
}

TEST_F(RoutesTest, AnIdMayHoldAnyCharacter) {
  service_.client.create("files", R"({"id": "id", "fields": {"id": "keyword"}})");
  const std::string path = "/v1/collections/files/records/a%2Fb%3F%25%20%00%0D%0A%2B%E5%B1%B1";
  const json record = json_of(http_.call("PUT", path, "{}"));
  EXPECT_EQ(record["id"], std::string("a/b?% \0\r\n+山", 13));
  EXPECT_EQ(http_.call("POST", "/v1/collections/files/records", record.dump()).headers["Location"],
            path);
  EXPECT_EQ(http_.call("DELETE", path).status, 204);
  EXPECT_TRUE(is_problem(http_.call("GET", path), 404, "unknown_record"));
  EXPECT_TRUE(is_problem(http_.call("DELETE", path), 404, "unknown_record"));
}

TEST_F(RoutesTest, AWriteWithIfMatchHappensOnlyAtThatVersion) {
  const std::string first = call("HEAD", "/records/1").headers["ETag"];
  EXPECT_EQ(call("GET", "/records/1", "", {{"If-None-Match", first}}).status, 304);
  Reply patched = call("PATCH", "/records/1", R"({"price": 5, "name": null})",
                       {{"If-Match", R"("other", )" + first}});
  EXPECT_EQ(json_of(patched), json({{"id", 1}, {"colour", "red"}, {"price", 5}, {"tenant", 1}}));

  const std::string second = patched.headers["ETag"];
  for (const std::string& stale : {first, "W/" + second, std::string(R"("")")}) {
    const Headers headers{{"If-Match", stale}};
    EXPECT_TRUE(is_problem(call("PUT", "/records/1", "{}", headers), 412, "precondition_failed"));
    EXPECT_EQ(call("PATCH", "/records/1", "{}", headers).status, 412);
    EXPECT_EQ(call("POST", "/records/1/increment", R"({"price": 1})", headers).status, 412);
    EXPECT_EQ(call("DELETE", "/records/1", "", headers).status, 412);
  }
  EXPECT_EQ(call("PUT", "/records/1", "{}", {{"If-None-Match", "*"}}).status, 412);
  EXPECT_EQ(call("PUT", "/records/8", "{}", {{"If-Match", "*"}}).status, 412);
  EXPECT_EQ(call("PUT", "/records/8", "{}", {{"If-None-Match", "*"}}).status, 200);
  EXPECT_EQ(call("DELETE", "/records/1", "", {{"If-Match", second}}).status, 204);
}

TEST_F(RoutesTest, DeleteTakesIdsOrAFilterThatCannotMatchAllByAccident) {
  for (const char* body : {"{}", R"({"filter": ""})", R"({"filter": "id = $i?"})",
                           R"({"filter": "id > 0", "limit": 1})", R"({"ids": [[1]]})",
                           R"({"ids": [1], "filter": "id > 0"})"}) {
    EXPECT_EQ(call("POST", "/delete", body).status, 400) << body;
  }
  EXPECT_EQ(json_of(call("POST", "/delete", R"({"ids": [1, "2", 99]})"))["deleted"], 2);
  EXPECT_EQ(json_of(call("POST", "/delete",
                         R"({"filter": "colour = $c", "params": {"c": "blue"}})"))["deleted"],
            3);
  EXPECT_EQ(ids_of(call("POST", "/query")), json({3, 4}));
}

TEST_F(RoutesTest, AnExportHoldsEveryMatch) {
  const std::string target = "/export?filter=price>$p&param.p=50&sort=-id&fields=id";
  EXPECT_EQ(call("GET", target).body, "{\"id\":7}\n{\"id\":6}\n");
  EXPECT_EQ(call("GET", target + "&format=csv").body, "\xEF\xBB\xBFid\r\n7\r\n6\r\n");
  EXPECT_EQ(call("GET", "/export?filter=id>7").body, "");
  EXPECT_TRUE(is_problem(call("GET", "/export?filter=x"), 400, "invalid_filter"));
  EXPECT_TRUE(is_problem(call("GET", "/export?limit=1"), 400, "invalid_request", "every match"));
  EXPECT_TRUE(is_problem(call("GET", "/export?format=xml"), 400, "invalid_request", "csv"));

  std::string lines;
  for (int id = 8; id < 3000; ++id) {
    lines += fmt::format("{{\"id\":{}}}\n", id);
  }
  call("POST", "/records", lines);
  EXPECT_EQ(call("GET", "/export?filter=id>7").body, lines);
}

TEST_F(RoutesTest, AnImportInfersASchemaAndNamesRefusedLines) {
  const std::string path = "/v1/collections/towns";
  EXPECT_EQ(json_of(http_.call("POST", path + "/import?filename=t.csv&id=code",
                               "code,size\n007,12\n008,3\n"))["written"],
            2);
  EXPECT_EQ(json_of(http_.call("GET", path + "/records/007"))["size"], 12);
  const Reply reply = http_.call("POST", path + "/import", "code,size\n009,4\n010,big\n");
  EXPECT_TRUE(is_problem(reply, 422, "invalid_record", "1 written"));
  EXPECT_EQ(json_of(reply)["errors"][0]["line"], 3);
}

TEST_F(RoutesTest, AFeedKeepsItsNewestValuesWithRepeats) {
  for (const char* value : {"1", R"("a")", R"("a")", R"({"b":2})"}) {
    EXPECT_EQ(http_.call("POST", "/v1/feeds/log?cap=3", value).status, 200);
  }
  const Reply newest = http_.call("GET", "/v1/feeds/log?limit=2");
  EXPECT_EQ(json_of(newest)["items"], json::parse(R"([{"b": 2}, "a"])"));
  EXPECT_EQ(json_of(follow(newest, "next").value_or(newest))["items"], json({"a"}));
  EXPECT_EQ(http_.call("POST", "/v1/feeds/log?cap=0", "1").status, 400);
  EXPECT_EQ(http_.call("GET", "/v1/feeds/log?sort=b").status, 400);
  EXPECT_EQ(http_.call("DELETE", "/v1/feeds/log").status, 204);
  EXPECT_EQ(json_of(http_.call("GET", "/v1/feeds/log"))["total"], 0);
}

TEST_F(RoutesTest, EveryLimitHasARefusalThatNamesIt) {
  const auto repeated = [](const std::string& text, size_t count) {
    std::string all;
    while (count-- > 0) {
      all += text;
    }
    return all;
  };
  const auto filter = [](const std::string& text) { return json{{"filter", text}}.dump(); };
  const auto named = [](size_t size) { return json{{"name", std::string(size, 'x')}}.dump(); };
  json wide;
  for (int field = 0; field < 257; ++field) {
    wide["fields"][fmt::format("f{}", field)] = "int";
  }
  const struct {
    const char* method;
    const char* path;
    std::string body;
    int status;
    const char* limit;
  } cases[] = {
      {"PUT", "/records/1", named(1 << 20), 413, "1 MiB"},
      {"PUT", "/records/1", named(65'537), 413, "64 KiB"},
      {"PUT", "/records/1", repeated("{\"a\":", 65) + "1" + repeated("}", 65), 413, "64"},
      {"PUT", "", wide.dump(), 400, "256"},
      {"POST", "/query", filter("name = '" + std::string(256 << 10, 'x') + "'"), 400, "256 KiB"},
      {"POST", "/query", filter(repeated("(", 100'000)), 400, "64"},
      {"POST", "/query", filter("id IN (" + repeated("1,", 10'000) + "1)"), 400, "10"},
      {"POST", "/query", filter(repeated("id = 1 OR ", 1024) + "id = 1"), 400, "024"},
      {"POST", "/query", R"({"limit": 1001})", 400, "1000"},
      {"POST", "/query", std::string(5 << 20, ' '), 413, "4 MiB"},
      {"POST", "/records", repeated("1\n", 1'000'001), 413, "1000000 records"},
      {"POST", "/records", std::string((64 << 20) + 1, ' '), 413, "64 MiB"},
  };
  for (const auto& [method, path, body, status, limit] : cases) {
    EXPECT_TRUE(is_problem(service_.connect().call(method, kShop + path, body), status,
                           "limit_exceeded", limit))
        << limit;
  }
}

TEST_F(RoutesTest, TheOpenApiDocumentHasExactlyTheRoutes) {
  const json document = json_of(http_.call("GET", "/openapi.json"));
  std::set<std::string> documented;
  for (const auto& path : document["paths"].items()) {
    for (const auto& operation : path.value().items()) {
      std::string method = operation.key();
      std::transform(method.begin(), method.end(), method.begin(), ::toupper);
      if (method != "PARAMETERS") {
        documented.insert(method + " " + path.key());
      }
    }
  }
  std::set<std::string> served;
  for (const http::Route& route : http::all_routes()) {
    served.insert(fmt::format("{} {}", route.method, route.path));
  }
  EXPECT_EQ(documented, served);

  const json& codes = document["components"]["schemas"]["Code"]["enum"];
  for (int code = 0; code <= static_cast<int>(ErrorCode::internal); ++code) {
    const std::string_view name = to_string(static_cast<ErrorCode>(code));
    EXPECT_EQ(std::count(codes.begin(), codes.end(), name), 1) << name;
  }
}

}  // namespace
}  // namespace riffle::test
