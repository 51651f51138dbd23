#include <nlohmann/json.hpp>

#include "cli/shell.h"

namespace riffle::test {
namespace {

using Import = Shell;

TEST_F(Import, TakesEveryRealFileWithNoSchema) {
  const std::filesystem::path data = std::filesystem::absolute("../shared/data");
  if (!exists(data)) {
    GTEST_SKIP() << data << " is missing";
  }
  struct Case {
    const char* file;
    const char* filter;
    const char* total;
  };
  for (const Case& real : {
           Case{"china-streets.csv", R"(name CONTAINS "山")", "1,977"},
           Case{"china-areas.csv", "provinceCode = 11", "16"},
           Case{"birdstrikes.csv", R"(`Flight Date` < "1991-01-01")", "463"},
           Case{"comments.json", R"(user.username = "emmac")", "2"},
           Case{"products.json", R"(tags = "beauty" AND reviews.rating = 5)", "5"},
           Case{"tang-poems-300.json", R"(paragraphs CONTAINS "明月")", "15"},
       }) {
    EXPECT_EQ(output(fmt::format("riffle import {0} '{1}/{0}' >/dev/null\n"
                                 "riffle query {0} '{2}' --limit 0",
                                 real.file, data.string(), real.filter)),
              fmt::format("total: {}\n", real.total));
  }
}

TEST_F(Import, NamesABadRecordByItsLineAndWritesTheOthers) {
  write("some.jsonl", "{\"id\": 1}\n\n{\"id\": \n[2]\n{\"id\": 3}\n");
  EXPECT_TRUE(mentions(complaint("riffle import some some.jsonl", 2),
                       {"line 3: ", "line 4: ", "imported 2 records", "refused 2"}));
  EXPECT_TRUE(mentions(complaint("printf 'a,b\\n1,2\\n3\\n' | riffle import plain -", 2),
                       {"line 3: ", "again would repeat"}));
  EXPECT_EQ(output("riffle export some"), "{\"id\":1}\n{\"id\":3}\n");
}

TEST_F(Import, InfersFromAllOfStandardInputAndPrintsOnlyTheSchema) {
  const Outcome outcome =
      run("pad=$(printf '%0100d' 0)\n"
          "(echo zip,pad; seq -f \"%g,x$pad\" 4000; echo 08123,x) | riffle import zips -");
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["fields"]["zip"], "text");
  EXPECT_TRUE(mentions(outcome.err, {"imported 4,001 records"}));
  EXPECT_FALSE(mentions(outcome.err, {"\r"})) << "a progress bar is only for a terminal";
  EXPECT_EQ(output("riffle query zips 'zip ENDS WITH \"123\"' --limit 0"), "total: 5\n");
}

TEST_F(Import, LeavesEveryRecordWholeOrAbsentWhenKilled) {
  EXPECT_EQ(output(R"sh(
      riffle create rows '{"id": "id", "fields": {"id": "int", "twin": "int"},
                           "views": [{"sort": "twin"}]}'
      seq inf | sed 's/.*/{"id":&,"twin":&}/' | riffle import rows - & importer=$!
      await '! riffle describe rows --json | grep -qE "\"count\":0\b"'
      kill -KILL $importer
      await 'riffle stop 2>/dev/null'
      riffle verify rows
      riffle export rows >rows.jsonl
      riffle export rows --sort twin | cmp - rows.jsonl
      grep -cvE '^\{"id":([0-9]+),"twin":\1\}$' rows.jsonl || test -s rows.jsonl)sh"),
            "ok\n0\n");
}

}  // namespace
}  // namespace riffle::test
