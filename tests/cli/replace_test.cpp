#include "cli/shell.h"

namespace riffle::test {
namespace {

using Replacing = Shell;

TEST_F(Replacing, CheckListsWhatReplaceThenMends) {
  import_users();
  write("new.csv", "id,name,city,score\n1,阿强,上海,98.5\n2,Ann,Bergen,7\n4,Bo,Oslo,1\n");
  const Outcome checked = run("riffle import users new.csv --check");
  EXPECT_EQ(checked.status, 1);
  EXPECT_EQ(checked.out, "changed \"2\"\nmissing \"4\"\nextra \"3\"\n");
  EXPECT_EQ(output("riffle import users users.csv --check"), "");
  EXPECT_TRUE(
      mentions(complaint("riffle import users new.csv --replace", 0), {"wrote 2, deleted 1"}));
  EXPECT_EQ(output("riffle import users - --check < new.csv"), "");
}

TEST_F(Replacing, AnEmptyOrCutFileDeletesNothingAndSaysSo) {
  import_users();
  for (const char* text :
       {"", "id,name,city,score\n", "id,name,city,score\n1,阿强,上海,98.5\n2,An"}) {
    write("bad.csv", text);
    complaint("riffle import users bad.csv --replace", 2);
    EXPECT_EQ(output("riffle import users users.csv --check"), "") << text;
  }
}

TEST_F(Replacing, CheckCreatesNothing) {
  import_users();
  EXPECT_NE(run("riffle import other users.csv --check").status, 0);
  EXPECT_EQ(output("riffle list"), "users\n");
}

TEST_F(Replacing, AMistakeAboutADatabaseIsNamedWithoutThePassword) {
  for (const char* arguments : {"mysql://u:hunter2@127.0.0.1/shop", "users.csv --table users",
                                "postgres://u:hunter2@127.0.0.1 --table users"}) {
    EXPECT_FALSE(
        mentions(complaint(fmt::format("riffle import users {}", arguments), 2), {"hunter2"}));
  }
}

TEST_F(Replacing, AFeedsLateWritesAreCountedAsStale) {
  EXPECT_EQ(
      output(
          R"(riffle create t '{"id": "id", "version": "v", "fields": {"id": "int", "v": "int"}}' >&2
                      riffle delete t 1 --source-version 5
                      riffle put t '{"id": 1, "v": 4}'
                      echo '{"id": 1, "v": 5}' | riffle import t - 2>&1 | grep -o 'skipped.*')"),
      "deleted: 0\nstale: 0\nstale: 1\nskipped 1 as stale\n");
}

}  // namespace
}  // namespace riffle::test
