#include <nlohmann/json.hpp>

#include "cli/shell.h"
#include "support/loopback.h"

namespace riffle::test {
namespace {

using Commands = Shell;

TEST_F(Commands, QueryPrintsATableThatIsAlignedWithChineseText) {
  import_users();
  EXPECT_EQ(output("riffle query users --sort -score"),
            "id  name    city  score\n"
            "--  ------  ----  -----\n"
            " 1  阿强    上海   98.5\n"
            " 3  Joanna  上海     61\n"
            " 2  Ann     Oslo      7\n"
            "\npage: 1 of 1\ntotal: 3\n");
}

TEST_F(Commands, QueryShowsControlCharactersHarmlessly) {
  import_users();
  output(R"(riffle put users '{"id":4,"name":"a\u001b[2J\n\u009b\u202e"}')");
  EXPECT_TRUE(mentions(output("riffle query users 'id = 4'"), {R"(a\u001b[2J\n\u009b\u202e)"}));
}

TEST_F(Commands, QueryCutsItsTableToFitATerminal) {
  write("wide.csv",
        "id,a,b,c\n1,一二三四五六七八九十,abcdefghijklmnopqrstuvwxyz,no room for this\n");
  EXPECT_TRUE(mentions(output("riffle import wide wide.csv >/dev/null\n"
                              "script -qec 'stty cols 40; riffle query wide' /dev/null"),
                       {" 1  一二三四五六七…   abcdefghijklmno…\r\n", "3 of 4 columns"}));
}

TEST_F(Commands, QueryTakesEveryPartOfARequestOnEitherEngine) {
  import_users();
  for (const std::string engine : {"redis", "local"}) {
    const auto ask = [&](const std::string& words) {
      return nlohmann::json::parse(
          output(fmt::format("riffle --engine {} query users {} --json", engine, words)));
    };
    const auto first = ask("--sort -score --limit 1 --fields id --facet city --explain");
    EXPECT_EQ(first["items"].dump(), R"([{"id":1}])");
    EXPECT_EQ(first["facets"]["city"][0].dump(), R"({"count":2,"value":"上海"})");
    EXPECT_EQ(first["explain"]["engine"], engine);
    const std::string cursor = first["end_cursor"];
    EXPECT_EQ(ask("--sort -score --limit 1 --after " + cursor)["items"][0]["id"], 3);
    EXPECT_EQ(ask("--sort -score --around 2")["position"], 3);
    EXPECT_EQ(ask("'name CONTAINS $q AND score > $s' --param q=ANN --param s=10")["total"], 1);
    EXPECT_EQ(ask("'id IN $ids' --param ids=1 --param ids=3")["total"], 2);
    EXPECT_EQ(ask("'id IN $ids' --param 'ids=[1,2]'")["total"], 2);
  }
}

TEST_F(Commands, ABadFilterIsShownWithACaret) {
  import_users();
  EXPECT_TRUE(mentions(
      complaint(R"(riffle query users 'city = "上海" AND nmae = 1')", 2),
      {"position 17", "\"name\"", "\n  city = \"上海\" AND nmae = 1\n                    ^\n"}));
}

TEST_F(Commands, WrongUsageIsStatusTwoAndLeavesNothingBehind) {
  EXPECT_TRUE(mentions(complaint("riffle", 2), {"--help"}));
  EXPECT_TRUE(mentions(complaint("riffle qeury users", 2), {"\"query\""}));
  EXPECT_TRUE(mentions(complaint("riffle query users --limt 3", 2), {"--limit"}));
  EXPECT_TRUE(mentions(complaint("riffle query users --limit -1", 2), {"--limit"}));
  EXPECT_TRUE(mentions(complaint("riffle query", 2), {"NAME"}));
  EXPECT_TRUE(mentions(complaint("riffle query users", 2), {"riffle-data", "--redis"}));
  EXPECT_TRUE(mentions(complaint("riffle import users missing.csv", 2), {"missing.csv"}));
  EXPECT_TRUE(mentions(complaint("riffle create users '{\"fields\": 1}'", 2), {"fields"}));
  EXPECT_TRUE(mentions(complaint("riffle serve", 2), {"--data-dir"}));
  EXPECT_EQ(output("riffle list; riffle stop"), "");
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

TEST_F(Commands, AnUnreachableRedisIsNamedWithoutItsPassword) {
  const std::string address = fmt::format("127.0.0.1:{}", free_port());
  const std::string url = "redis://ann:s3cret@" + address;
  const std::string message = complaint("riffle list --timeout 200ms --redis " + url, 1);
  EXPECT_TRUE(mentions(message, {address}));
  EXPECT_FALSE(mentions(message + complaint("riffle list " + url, 2) +
                            complaint("riffle import users " + url, 2) +
                            complaint("riffle list --rediss=" + url, 2),
                        {"s3cret"}));
}

TEST_F(Commands, WritesChangeOneRecordAndHonourTheirConditions) {
  import_users();
  const std::string version =
      nlohmann::json::parse(output("riffle get users 2 --with-version"))["version"];
  EXPECT_EQ(output(R"(riffle patch users 2 '{"city": null}' --if-version )" + version),
            "{\"id\":2,\"name\":\"Ann\",\"score\":7}\n");
  complaint("riffle delete users 2 --if-version " + version, 1);
  complaint(R"(riffle put users '{"id": 2}' --if-absent)", 1);
  complaint(R"(riffle put users '{"id": 9}' --if-exists)", 1);
  EXPECT_TRUE(mentions(output(R"(echo '{"score": 3}' | riffle increment users 2)"), {":10}"}));
  EXPECT_EQ(output("riffle delete users --filter 'score > $s' --param s=90"), "deleted: 1\n");
  EXPECT_EQ(output("riffle delete users 2 3 4"), "deleted: 2\n");
  complaint("riffle delete users --filter ''", 2);
  complaint("riffle get users 2", 1);
}

TEST_F(Commands, NamesAndIdsAreTakenLiterally) {
  write("ids.csv", "id\na\nb\n\"[a,b]\"\n-5\n--x\n");
  EXPECT_EQ(output("riffle import list ids.csv >/dev/null; riffle delete list '[a,b]' -5\n"
                   "riffle delete list -- --x; riffle export list"),
            "deleted: 2\ndeleted: 1\n{\"id\":\"a\"}\n{\"id\":\"b\"}\n");
}

TEST_F(Commands, CollectionsAreCreatedAlteredVerifiedAndDropped) {
  EXPECT_EQ(output(R"(riffle create notes '{"id": "id", "fields": {"id": "int"}}'
                      riffle put notes '{"stars": 5}' --id 1 >/dev/null
                      riffle alter notes '{"id": "id", "fields": {"id": "int", "stars": "int"}}'
                      riffle query notes 'stars = 5' --limit 0
                      riffle verify notes; riffle list; riffle drop notes; riffle list)"),
            "total: 1\nok\nnotes\n");
}

TEST_F(Commands, VerifyFailsUntilDamageIsRepaired) {
  import_users();
  output(R"(cli='redis-cli -s riffle-data/redis.sock'
            $cli --scan --pattern '*:rows*' | xargs $cli unlink)");
  EXPECT_EQ(run("riffle verify users").status, 1);
  EXPECT_EQ(output("riffle verify users --repair; riffle query users 'id > 0' --limit 0"),
            "ok\ntotal: 3\n");
}

TEST_F(Commands, AFeedIsCappedAndNewestFirst) {
  const auto page = nlohmann::json::parse(
      output("for n in 1 2 2 3; do riffle feed news $n --cap 3; done; riffle feed news --json"));
  EXPECT_EQ(page["items"].dump(), "[3,2,2]");
}

TEST_F(Commands, AFullDiskFailsAnExport) {
  import_users();
  EXPECT_TRUE(mentions(complaint("riffle export users >/dev/full", 1), {"standard output"}));
}

TEST_F(Commands, DemoShowsQueriesAndTheirTimes) {
  EXPECT_TRUE(mentions(output("riffle demo --records 2000"), {"2,000", "total: ", " ms\n"}));
}

TEST_F(Commands, ServeUsesTheConfigsKeysAndStopsGracefully) {
  import_users();
  write("riffle.toml", R"(listen = "127.0.0.1:0"
                          [[keys]]
                          key = "a-long-enough-secret"
                          role = "read"
                          filter = "city = 'Oslo'"
                          [[warm]]
                          collection = "users"
                          filter = "score > 5")");
  const std::string answers = output(R"sh(
      riffle serve --config riffle.toml --engine redis 2>log & server=$!
      await 'grep -q listening log'
      records="$(grep -o 'http://.*' log)/v1/collections/users/records"
      curl -sS --noproxy '*' -w ' %{http_code}\n' "$records"
      curl -sS --noproxy '*' -H 'Authorization: Bearer a-long-enough-secret' "$records"
      riffle stop 2>&1 || true
      kill -TERM $server; wait $server; cat log)sh");
  EXPECT_TRUE(mentions(answers, {" 401\n", "\"total\":1", "another riffle command", "stopping"}));
  EXPECT_FALSE(mentions(answers, {"cannot warm"}));
}

using Guesses = Shell;

TEST_F(Guesses, AParamThatLooksLikeAnArrayIsStillText) {
  import_users();
  EXPECT_TRUE(
      mentions(output("riffle query users 'name CONTAINS $q?' --param 'q=[]'"), {"total: 0"}));
}

TEST_F(Guesses, VersionAfterACommandIsNoSuccess) {
  import_users();
  EXPECT_TRUE(mentions(complaint("riffle delete users 1 --version 3", 2), {"--source-version"}));
}

TEST_F(Guesses, ListPrintsJson) {
  import_users();
  EXPECT_EQ(output("riffle list --json"), "{\"collections\":[\"users\"]}\n");
}

TEST_F(Guesses, ANegativeNumberInAStringExportsAsANumber) {
  EXPECT_TRUE(mentions(output(R"(echo '{"id": 1, "n": "-1.5"}' | riffle import n -
                                 riffle export n --format csv)"),
                       {"1,-1.5"}));
}

}  // namespace
}  // namespace riffle::test
