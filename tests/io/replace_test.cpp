#include "io/replace.h"

#include <gtest/gtest.h>

#include "io/file_source.h"
#include "riffle/riffle.h"
#include "support/redis_server.h"

namespace riffle::io {
namespace {

// JSON Lines, with something that happens once they have been read.
class InterruptedSource : public RecordSource {
 public:
  InterruptedSource(std::string_view lines, std::function<void()> meanwhile)
      : file_(file_source(File::in_memory(lines, "source.jsonl"), {}, {})),
        meanwhile_(std::move(meanwhile)) {}

  std::string infer_schema(const std::optional<std::string>& id) override {
    return file_->infer_schema(id);
  }

  void read(const Schema& schema, RecordSink& sink) override {
    file_->read(schema, sink);
    meanwhile_();
  }

 private:
  std::unique_ptr<RecordSource> file_;
  std::function<void()> meanwhile_;
};

class Replace : public testing::Test {
 protected:
  ReplaceResult replace(
      std::string_view lines, std::function<void()> meanwhile = [] {}) {
    InterruptedSource source(lines, std::move(meanwhile));
    return replace_records(source, items);
  }

  std::string stored() const {
    std::string lines;
    const Page page = items.query({});
    for (const std::string_view json : page.items) {
      lines.append(json) += '\n';
    }
    return lines;
  }

  // How often Redis's data has changed.
  static std::string changes() { return test::shared_redis().info("rdb_changes_since_last_save"); }

  static constexpr std::string_view kThree = "{\"id\":1}\n{\"id\":2}\n{\"id\":3}\n";

  const Client client{test::shared_redis().url(), {.prefix = test::unique_prefix()}};
  Collection items = client.create("items", R"({"id": "id", "fields": {"id": "int", "n": "int"}})");
};

TEST_F(Replace, WritesOnlyTheDifferences) {
  replace(kThree);
  const std::string untouched = items.get(1)->version;
  const ReplaceResult result = replace("{ \"id\": 1 }\n{\"id\":2,\"x\":1}\n{\"id\":4}\n");
  EXPECT_EQ(result.written, 2U);
  EXPECT_EQ(result.deleted, 1U);
  EXPECT_EQ(items.get(1)->version, untouched);
  EXPECT_EQ(stored(), "{\"id\":1}\n{\"id\":2,\"x\":1}\n{\"id\":4}\n");
}

TEST_F(Replace, ChangesNothingInRedisTheSecondTimeEvenIfAnIdRepeats) {
  constexpr std::string_view kLines = "{\"id\":1,\"n\":1}\n{\"id\":2}\n{\"id\":1,\"n\":2}\n";
  EXPECT_EQ(replace(kLines).written, 2U);
  EXPECT_EQ(items.get(1)->json, R"({"id":1,"n":2})");
  const std::string before = changes();
  replace(kLines);
  EXPECT_EQ(changes(), before);
}

TEST_F(Replace, DeletesNothingAfterAnEmptyOrCutSourceOrARefusal) {
  replace(kThree);
  for (const char* lines : {"", "[]", "{\"id\":1}\n{\"id\":", "[{\"id\":1},{\"id\":2}",
                            "{\"id\":1}\n{\"id\":2,\"n\":\"x\"}\n", "{\"id\":1}\n7\n"}) {
    EXPECT_GT(replace(lines).spared, 0U) << lines;
    EXPECT_EQ(stored(), kThree) << lines;
  }
}

TEST_F(Replace, WritesNothingAfterAFailedRead) {
  replace(kThree);
  EXPECT_THROW(replace("{\"id\":4}", [] { throw Error(ErrorCode::unavailable, "cut"); }), Error);
  EXPECT_EQ(stored(), kThree);
}

TEST_F(Replace, LeavesWhatOthersWriteMeanwhile) {
  replace(kThree);
  const ReplaceResult result =
      replace("{\"id\":1,\"n\":1}\n{\"id\":2,\"n\":1}\n{\"id\":4,\"n\":1}\n", [&] {
        for (const int id : {1, 3, 4, 5}) {
          items.put_at(id, R"({"n":9})");
        }
        items.remove(2);
      });
  EXPECT_EQ(result.overtaken, 4U);
  EXPECT_EQ(items.query({.filter = "n = 9"}).total, 4U);
  EXPECT_FALSE(items.get(2));
}

TEST_F(Replace, PairsRecordsWithAnAddedIdByContentAndCountsRepeats) {
  items = client.create("events", R"({"fields": {"n": "int"}})");
  EXPECT_EQ(replace("{\"n\":1}\n{\"n\":1}\n{}\n{\"n\":1}\n").written, 4U);
  const std::string first(items.query({.limit = 1}).items.front());
  const ReplaceResult result = replace("{}\n{ \"n\": 1 }\n{\"n\":2}\n{\"n\":1}\n");
  EXPECT_EQ(result.written, 1U);
  EXPECT_EQ(result.deleted, 1U);
  EXPECT_TRUE(stored().starts_with(first));

  const std::string exported = stored();
  EXPECT_EQ(replace("{\"n\":2}\n" + exported).written, 1U);
  EXPECT_EQ(replace(exported).deleted, 1U);
  EXPECT_EQ(stored(), exported);
}

TEST_F(Replace, ObeysVersionsAndCanUndoItsOwnDeletes) {
  items.alter(R"({"id": "id", "version": "n", "fields": {"id": "int", "n": "int"}})");
  constexpr std::string_view kBoth = "{\"id\":1,\"n\":5}\n{\"id\":2,\"n\":5}\n";
  replace(std::string(kBoth) + "{\"id\":2,\"n\":4}\n");
  EXPECT_EQ(stored(), kBoth);
  const ReplaceResult result = replace("{\"id\":1,\"n\":4}\n");
  EXPECT_EQ(result.stale, 1U);
  EXPECT_EQ(result.deleted, 1U);
  replace(kBoth);
  EXPECT_EQ(stored(), kBoth);
}

}  // namespace
}  // namespace riffle::io
