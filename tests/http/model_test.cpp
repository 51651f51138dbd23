#include <string>
#include <vector>

#include "fixture.h"
#include "http/url.h"
#include "model_check/subject.h"

namespace riffle::test {
namespace {

const std::string kItems = "/v1/collections/items";

// Writes through one server and reads through another.
class HttpSubject : public Subject {
 public:
  explicit HttpSubject(Engine engine) : engine_(engine), reader_({}, engine, prefix_) {}
  ~HttpSubject() override { writer_.client.drop("items"); }

  void create(const std::string& schema) override { put_schema(schema, 201); }
  void alter(const std::string& schema) override { put_schema(schema, 200); }

  void put_many(const std::vector<std::string>& records) override {
    as_array_ = !as_array_;
    std::string body;
    for (const std::string& record : records) {
      body.append(body.empty() ? "" : as_array_ ? "," : "\n").append(record);
    }
    write("POST", "/records", as_array_ || records.empty() ? "[" + body + "]" : body, 200);
  }

  void patch(const std::string& id, const std::string& merge_patch) override {
    write("PATCH", "/records/" + http::percent_encoded(id), merge_patch, 200);
  }

  void remove(const std::string& id) override {
    write("DELETE", "/records/" + http::percent_encoded(id), "", 204);
  }

  uint64_t remove_matching(const std::string& filter) override {
    return json_of(write("POST", "/delete", json{{"filter", filter}}.dump(), 200)).at("deleted");
  }

  std::string query(const std::string& request) override {
    const Reply reply = reading_.call("POST", kItems + "/query", request);
    return is_problem(reply, 404, "unknown_record") ? "null" : checked(reply, 200).body;
  }

 private:
  static Reply checked(Reply reply, int status) {
    if (reply.status != status) {
      throw std::runtime_error(reply.body);
    }
    return reply;
  }

  Reply write(std::string_view method, const std::string& path, std::string_view body, int status) {
    return checked(writing_.call(method, kItems + path, body), status);
  }

  void put_schema(const std::string& schema, int status) {
    write("PUT", "", schema, status);
    checked(reading_.call("GET", kItems), 200);
    EXPECT_EQ(reader_.client.collection("items").load_index(), engine_ == Engine::local);
  }

  const Engine engine_;
  const std::string prefix_ = unique_prefix();
  const TestService writer_{{}, Engine::redis, prefix_};
  const TestService reader_;
  HttpClient writing_ = writer_.connect();
  HttpClient reading_ = reader_.connect();
  bool as_array_ = false;
};

TEST(ThroughHttp, BothEnginesAgreeWithTheModel) {
  for (uint64_t seed = 4000; seed < 4008 && !HasFailure(); ++seed) {
    HttpSubject subject(seed % 2 == 0 ? Engine::local : Engine::redis);
    check_against_model(subject, seed, 120);
  }
}

TEST(ThroughHttp, BothEnginesAnswerEveryReportedCase) {
  if (reported_cases().empty()) {
    GTEST_SKIP() << "../shared/cases/reported.jsonl is missing";
  }
  for (const std::string& line : reported_cases()) {
    for (const Engine engine : {Engine::local, Engine::redis}) {
      HttpSubject subject(engine);
      check_reported_case(subject, line);
    }
  }
}

}  // namespace
}  // namespace riffle::test
