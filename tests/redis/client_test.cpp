#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "redis/fixture.h"
#include "support/proxy.h"

namespace riffle::redis {
namespace {

std::string open_url(const RedisServer& server, std::string_view login = "") {
  return fmt::format("redis://{}127.0.0.1:{}", login, server.port());
}

class ClientTest : public testing::Test {
 protected:
  RedisServer server;
  Client client{open_url(server), {}};
};

TEST_F(ClientTest, GivesEachKindOfReplyInOrderInOneRoundTrip) {
  const std::string binary("a\0\r\nb", 5);
  Pipeline pipeline;
  pipeline.command("SET", "text").arg(binary).command("GET", "text").command("GET", "none");
  pipeline.command("INCRBY", "count").arg(-7).command("MGET", "count").arg("none");
  pipeline.command("LPOP", "text").command("KEYS").arg("none");
  Call call(30s);
  const Replies replies = client.write(pipeline, call);
  EXPECT_EQ(replies[0].string(), "OK");
  EXPECT_EQ(replies[1].string(), binary);
  EXPECT_TRUE(replies[2].is_nil());
  EXPECT_EQ(replies[3].integer(), -7);
  EXPECT_EQ(replies[4][0].integer(), -7);
  EXPECT_TRUE(replies[4][1].is_nil());
  EXPECT_TRUE(fails(ErrorCode::internal, "WRONGTYPE", [&] { replies[5].checked(); }));
  EXPECT_TRUE(replies[6].array().empty());
  EXPECT_TRUE(fails(ErrorCode::internal, "an integer was due", [&] { replies[1].integer(); }));
  EXPECT_TRUE(fails(ErrorCode::internal, "at least 3", [&] { replies[4][2]; }));
  EXPECT_EQ(call.round_trips, 1);
}

TEST_F(ClientTest, SendsAScriptsSourceOnlyWhenRedisLacksIt) {
  const Script script("return {redis.call('INCR', KEYS[1]), {#ARGV}}");
  Pipeline pipeline;
  pipeline.script(script, std::vector<std::string>{"count"});
  for (int i = 0; i < 120; ++i) {
    pipeline.arg(i);
  }
  Call call(30s);
  EXPECT_EQ(client.write(pipeline, call)[0][1][0].integer(), 120);
  EXPECT_EQ(client.write(pipeline, call)[0][0].integer(), 2);
  EXPECT_EQ(call.round_trips, 3);
  server.command({"SCRIPT", "FLUSH"});
  EXPECT_EQ(client.write(pipeline, call)[0][0].integer(), 3);
}

TEST_F(ClientTest, CarriesManyMegabytesBothWaysThroughAProxyThatBuffersNothing) {
  const test::Proxy proxy(server.port());
  Client distant(fmt::format("redis://127.0.0.1:{}", proxy.port()), {});
  const std::string value(1 << 20, 'x');
  Pipeline pipeline;
  for (int i = 0; i < 24; ++i) {
    pipeline.command("ECHO").arg(value);
  }
  for (const Reply& reply : read(distant, pipeline)) {
    EXPECT_TRUE(reply.string() == value);
  }
}

TEST_F(ClientTest, ADroppedReadLeavesNoReplyForTheNext) {
  set(client, "a", "first");
  set(client, "b", "second");
  Pipeline pipeline;
  pipeline.command("GET", "a");
  Call call(30s);
  client.begin_read(pipeline, call);
  PendingReplies pending = client.begin_read(pipeline, call);
  EXPECT_EQ(get(client, "b"), "second");
  EXPECT_EQ(pending.finish()[0].string(), "first");
}

TEST_F(ClientTest, AConnectionClosedWhileIdleLosesNothing) {
  set(client, "key", "1");
  server.command({"CLIENT", "KILL", "TYPE", "normal"});
  set(client, "key", "2");
  server.command({"CLIENT", "KILL", "TYPE", "normal"});
  EXPECT_EQ(get(client, "key"), "2");
}

TEST_F(ClientTest, ThreadsShareOneClient) {
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 100; ++i) {
        write(client, Pipeline().command("INCR", "count"));
      }
    });
  }
  threads.clear();
  EXPECT_EQ(get(client, "count"), "800");
}

TEST_F(ClientTest, ADeadServerIsNamedLongBeforeTheTimeoutAndUsedOnceBack) {
  set(client, "key", "1");
  server.kill();
  const std::string address = fmt::format("127.0.0.1:{}", server.port());
  EXPECT_TRUE(fails(ErrorCode::unavailable, address, [&] { get(client, "key", 24h); }));
  EXPECT_TRUE(fails(ErrorCode::unavailable, "refused", [&] { set(client, "key", "2", 24h); }));
  server.start();
  set(client, "key", "3");
}

TEST_F(ClientTest, ASilentServerTimesOutAReadAndLosesAWrite) {
  set(client, "key", "1");
  server.signal(SIGSTOP);
  EXPECT_EQ(write(client, Pipeline().command("INCR", "key"), 200ms)[0].kind(), Reply::Kind::lost);
  EXPECT_TRUE(fails(ErrorCode::unavailable, "in time", [&] { get(client, "key", 100ms); }));
}

TEST_F(ClientTest, ACutReplyRepeatsAReadButNeverAWrite) {
  test::Proxy proxy(server.port());
  Client distant(fmt::format("redis://127.0.0.1:{}", proxy.port()), {});
  proxy.spoil(test::Proxy::Fault::cut_reply, "INCR");
  const Replies replies = write(distant, Pipeline().command("INCR", "a").command("INCR", "b"));
  EXPECT_EQ(replies[0].integer(), 1);
  EXPECT_TRUE(fails(ErrorCode::outcome_unknown, "lost", [&] { replies[1].checked(); }));
  proxy.spoil(test::Proxy::Fault::cut_reply, "GET", 3);
  EXPECT_EQ(get(distant, "b"), "1");
  EXPECT_EQ(proxy.pending(), 0);
}

TEST_F(ClientTest, AWriteIsNotSentOnceItsTimeIsUp) {
  set(client, "key", "1");
  EXPECT_TRUE(fails(ErrorCode::unavailable, "timeout", [&] { set(client, "key", "2", 0s); }));
  EXPECT_EQ(get(client, "key"), "1");
}

TEST_F(ClientTest, AFullServerIsReportedAsFull) {
  server.command({"CONFIG", "SET", "maxmemory", "1"});
  EXPECT_TRUE(fails(ErrorCode::redis_full, "maxmemory", [&] { set(client, "key", "1"); }));
}

TEST_F(ClientTest, LogsInOverAUnixSocketAndSelectsADatabase) {
  server.command({"ACL", "SETUSER", "a:b", "on", ">p@ss/%", "~*", "+@all"});
  Client local(
      fmt::format("unix://a%3Ab:p%40ss%2F%25@{}/redis.sock?db=3", server.folder().string()), {});
  EXPECT_EQ(read(local, Pipeline().command("ACL").arg("WHOAMI"))[0].string(), "a:b");
  set(local, "key", "1");
  EXPECT_TRUE(server.info("db3").starts_with("keys=1,"));
}

TEST_F(ClientTest, ARefusedLoginFailsAtOnceWithoutThePassword) {
  server.command({"CONFIG", "SET", "requirepass", "right"});
  Client wrong(open_url(server, ":s3cret@"), {});
  EXPECT_TRUE(fails(ErrorCode::unavailable, "password", [&] { set(wrong, "key", "1", 24h); }));
  EXPECT_EQ(server.info("errorstat_WRONGPASS"), "count=1");
  EXPECT_TRUE(fails(ErrorCode::unavailable, "needs a password", [&] { get(client, "key", 24h); }));
  Client far(open_url(server, ":right@") + "/99", {});
  EXPECT_TRUE(fails(ErrorCode::unavailable, "database 99", [&] { get(far, "key", 24h); }));
}

}  // namespace
}  // namespace riffle::redis
