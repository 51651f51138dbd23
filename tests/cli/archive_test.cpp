#include "cli/shell.h"
#include "support/sql_server.h"

namespace riffle::test {
namespace {

// Has `orders`, whose 20,000 records are all due.
class ArchiveCommand : public Shell {
 protected:
  void SetUp() override {
    if (const std::string why = SqlServer::why_missing(SqlProduct::postgres); !why.empty()) {
      GTEST_SKIP() << why;
    }
    write("riffle.toml",
          fmt::format("archive_url = '{}'", shared_sql(SqlProduct::postgres).new_database()));
    output(R"sh(riffle create orders '{"id": "id", "fields": {"id": "int", "at": "timestamp"},
                                       "archive": {"field": "at", "keep": "90d"}}'
                seq -f '{"id": %.0f, "at": "2001-01-01"}' 20000 >orders.jsonl
                riffle import orders orders.jsonl)sh");
  }
};

TEST_F(ArchiveCommand, KeepsEveryRecordWhenKilledAndNeverAnswersFromRedisAlone) {
  EXPECT_TRUE(mentions(complaint("riffle archive orders", 2), {"--archive-url"}));
  const std::string answers = output(R"sh(
      riffle archive orders --config riffle.toml >/dev/null & run=$!
      await '! riffle query orders "id > 0" --limit 0 &>/dev/null'
      kill -KILL $run || true
      riffle query orders 'id > 0' --limit 0 --config riffle.toml
      riffle archive orders --config riffle.toml >/dev/null
      riffle archive orders --config riffle.toml
      riffle export orders --config riffle.toml | wc -l
      riffle verify orders --config riffle.toml)sh");
  EXPECT_EQ(answers, "total: 20,000\narchived 0 records\n20000\nok\n");
  EXPECT_TRUE(mentions(complaint("riffle query orders", 1), {"archive_url"}));
}

TEST_F(ArchiveCommand, ServeArchivesAgainAndAgain) {
  const std::string log = output(R"sh(
      riffle create notes '{"fields": {}}' >/dev/null
      riffle serve --config riffle.toml --listen 127.0.0.1:0 --archive-interval 50ms 2>log & pid=$!
      await 'grep -q "archived 20000 records of orders" log'
      riffle increment orders 7 '{"n": 1}' --config riffle.toml >/dev/null
      await 'grep -q "archived 1 records" log'
      kill -TERM $pid; wait $pid; cat log)sh");
  EXPECT_FALSE(mentions(log, {"cannot"}));
}

}  // namespace
}  // namespace riffle::test
