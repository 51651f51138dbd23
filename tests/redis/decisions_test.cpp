// The parts of the client that touch no socket.

#include "redis/backoff.h"
#include "redis/decoder.h"
#include "redis/dispatch.h"
#include "redis/fixture.h"
#include "redis/stream.h"
#include "redis/url.h"

namespace riffle::redis {
namespace {

Replies decoded(std::string_view bytes) {
  Replies replies(1);
  Decoder decoder;
  for (const char& byte : bytes) {
    decoder.feed({&byte, 1});
    EXPECT_EQ(decoder.take(replies, replies.place(0)), &byte == &bytes.back());
  }
  return replies;
}

Replies error_reply(const std::string& text) {
  return decoded("-" + text + "\r\n");
}

TEST(Url, GivesItsParts) {
  struct Case {
    std::string url, address, user, password;
    unsigned database;
    bool tls;
  };
  const std::vector<Case> cases = {
      {"redis://localhost", "localhost:6379", "", "", 0, false},
      {"rediss://me:a%2Fb@db.example:1/4", "db.example:1", "me", "a/b", 4, true},
      {"redis://:p@s:s/@[::1]:7/", "[::1]:7", "", "p@s:s/", 0, false},
      {"redis://word@[::1]", "[::1]:6379", "", "word", 0, false},
      {"unix:///run/a@b.sock", "/run/a@b.sock", "", "", 0, false},
      {"unix://me:x@/run/r.sock?db=2", "/run/r.sock", "me", "x", 2, false},
      {"rediss+sentinel://:x@a,b:2/main/3", "a:26379,b:2/main", "", "x", 3, true}};
  for (const Case& expected : cases) {
    const Url url = Url::parse(expected.url);
    EXPECT_EQ(url.to_string(), expected.address);
    EXPECT_EQ(url.login.user, expected.user);
    EXPECT_EQ(url.login.password, expected.password);
    EXPECT_EQ(url.login.database, expected.database);
    EXPECT_EQ(url.tls, expected.tls);
  }
}

TEST(Url, IsRefusedWithoutBeingQuoted) {
  for (const char* url :
       {"", "s3cret", "http://:s3cret@a", "redis://", "redis://me:s3cret", "redis://:s3cret%@a",
        "redis://:s3cret%zz@a", "redis://a:0", "redis://a:65536", "redis://a/s3cret", "redis://a,b",
        "redis://a?password=s3cret", "redis://me:s3cret:6379", "unix://s3cret",
        "unix:///a?password=s3cret", "redis+sentinel://:s3cret@a"}) {
    EXPECT_TRUE(fails(ErrorCode::invalid_setting, "URL", [&] { Url::parse(url); })) << url;
  }
}

TEST(Decoder, RefusesWhatIsNotRedis) {
  EXPECT_THROW(decoded("HTTP/1.1 400\r\n"), ConnectionError);
}

TEST(Reply, AnErrorThrowsWhatItStandsFor) {
  const std::vector<std::pair<std::string, ErrorCode>> cases = {
      {"OOM command not allowed", ErrorCode::redis_full},
      {"ERR Error running script (call to f_1): @user_script:1: -OOM command not allowed",
       ErrorCode::redis_full},
      {"NOPERM no permissions", ErrorCode::unavailable},
      {"MISCONF cannot save", ErrorCode::unavailable},
      {"ERR syntax error", ErrorCode::internal}};
  for (const auto& expected : cases) {
    EXPECT_TRUE(fails(expected.second, "Redis", [&] { error_reply(expected.first)[0].checked(); }));
  }
}

TEST(Pipeline, KeepsCountAndKeyAsACommandGrows) {
  Pipeline pipeline;
  pipeline.command("PING").command("SADD", "key");
  for (int i = 0; i < 98; ++i) {
    pipeline.arg("");
  }
  EXPECT_EQ(pipeline.encoded(0), "*1\r\n$4\r\nPING\r\n");
  EXPECT_EQ(decoded(pipeline.encoded(1))[0].array().size(), 100);
  EXPECT_EQ(pipeline.key(0), std::nullopt);
  EXPECT_EQ(pipeline.key(1), "key");
}

TEST(Layout, ReadsMastersReplicasAndNodesWithoutAHost) {
  const Replies slots = decoded(
      "*2\r\n*4\r\n:0\r\n:99\r\n*2\r\n+z\r\n:1\r\n*2\r\n$-1\r\n:3\r\n"
      "*3\r\n:100\r\n:16383\r\n*2\r\n$0\r\n\r\n:2\r\n");
  const Layout layout = Layout::of_cluster(slots[0], {"asked", 9});
  EXPECT_EQ(layout.master_of(99).to_string(), "z:1");
  EXPECT_EQ(layout.master_of(100).to_string(), "asked:2");
  EXPECT_EQ(layout.replicas, (std::vector<Address>{{"asked", 3}}));
  EXPECT_EQ(Layout::of_cluster(decoded("*0\r\n")[0], {"asked", 9}).master_of(5).port, 9);
}

class DispatchTest : public testing::Test {
 protected:
  // Where the one unsettled command goes next, and the names of the commands sent there.
  std::string next(Dispatch& dispatch) const {
    const Batch batch = dispatch.plan(layout).at(0);
    std::string scratch;
    Decoder decoder;
    decoder.feed(dispatch.encode(batch, scratch));
    std::string summary = batch.node.to_string();
    for (Replies sent(1); decoder.take(sent, sent.place(0));) {
      summary.append(" ").append(sent[0][0].string());
    }
    return summary;
  }

  Verdict answer(Dispatch& dispatch, const std::string& error, size_t command = 0) const {
    return dispatch.on_reply(command, error_reply(error)[0], layout.masters[0]);
  }

  const Layout layout{.masters = {{"a", 1}}};
  const Script script{"return 1"};
  const Pipeline call = Pipeline().script(script, std::vector<std::string>{"key"});
};

TEST_F(DispatchTest, FollowsEachReplyThatIsNotAnAnswer) {
  struct Step {
    std::string error;
    Verdict verdict;
    std::string next;
  };
  const std::vector<Step> steps = {{"MOVED 7 b:2", Verdict::moved, "b:2 EVALSHA"},
                                   {"MOVED 7 :3", Verdict::moved, "a:3 EVALSHA"},
                                   {"MOVED 7 ::1:4", Verdict::moved, "[::1]:4 EVALSHA"},
                                   {"MOVED nowhere", Verdict::moved, "a:1 EVALSHA"},
                                   {"ASK 7 b:2", Verdict::resend, "b:2 ASKING EVALSHA"},
                                   {"NOSCRIPT none", Verdict::resend, "b:2 ASKING EVAL"},
                                   {"TRYAGAIN rehashing", Verdict::wait, "a:1 EVAL"},
                                   {"BUSY script", Verdict::wait, "a:1 EVAL"},
                                   {"CLUSTERDOWN down", Verdict::deposed, "a:1 EVAL"},
                                   {"LOADING data", Verdict::deposed, "a:1 EVAL"},
                                   {"READONLY replica", Verdict::deposed, "a:1 EVAL"},
                                   {"MASTERDOWN link", Verdict::deposed, "a:1 EVAL"}};
  Dispatch dispatch(call, 0);
  for (const Step& step : steps) {
    EXPECT_EQ(answer(dispatch, step.error), step.verdict) << step.error;
    EXPECT_EQ(next(dispatch), step.next) << step.error;
  }
  EXPECT_EQ(answer(dispatch, "NOSCRIPT from the script itself"), Verdict::settled);
  EXPECT_TRUE(dispatch.is_finished());
}

TEST_F(DispatchTest, AnOptionalCommandDoesNotWaitForItsSlot) {
  const Pipeline optional = Pipeline(call).optional();
  Dispatch dispatch(optional, 0);
  EXPECT_EQ(answer(dispatch, "TRYAGAIN rehashing"), Verdict::settled);
}

TEST_F(DispatchTest, ResendsOnlyWhatIsUnsettledButATransactionWhole) {
  for (const std::string first : {"PING", "MULTI"}) {
    const Pipeline pipeline = Pipeline().command(first).command("GET", "key");
    Dispatch dispatch(pipeline, 0);
    dispatch.settle(0);
    answer(dispatch, "LOADING data", 1);
    EXPECT_EQ(next(dispatch), first == "PING" ? "a:1 GET" : "a:1 MULTI GET");
  }
}

// How long a Backoff goes on, when every attempt meets the same setback and takes no time.
Clock::duration persistence(Setback setback) {
  const Clock::time_point start(1h);
  Backoff backoff(start + 30s);
  Clock::time_point now = start;
  while (const std::optional<Clock::duration> pause = backoff.after(setback, now)) {
    EXPECT_LT(*pause, 100ms);
    now += *pause;
  }
  return std::chrono::round<std::chrono::seconds>(now - start);
}

TEST(Backoff, WaitsOutADelayButNotAnUnreachableServer) {
  EXPECT_EQ(persistence(Setback::detour), 30s);
  EXPECT_EQ(persistence(Setback::delay), 30s);
  EXPECT_EQ(persistence(Setback::unreachable), 1s);
}

TEST(Backoff, TakesADetourAtOnceAndForgetsAnOutageThatEnded) {
  const Clock::time_point start(1h);
  Backoff backoff(start + 30s);
  EXPECT_EQ(backoff.after(Setback::detour, start), 0s);
  EXPECT_TRUE(backoff.after(Setback::unreachable, start));
  EXPECT_TRUE(backoff.after(Setback::delay, start + 5s));
  EXPECT_TRUE(backoff.after(Setback::unreachable, start + 6s));
}

}  // namespace
}  // namespace riffle::redis
