#include <fmt/core.h>

#include <csignal>
#include <set>

#include "redis/fixture.h"
#include "redis/layout.h"
#include "support/cluster.h"
#include "support/sentinel.h"

namespace riffle::redis {
namespace {

using test::RedisCluster;
using test::RedisSentinel;

RedisCluster& shared_cluster() {
  static RedisCluster cluster(true);
  return cluster;
}

TEST(Cluster, SlotsAreThoseThatRedisComputes) {
  const RedisServer& node = shared_cluster().nodes().front();
  for (const char* key : {"", "plain", "a{tag}b", "{}{tag}", "{{a}}", "a{b", "}{a}", "上海"}) {
    EXPECT_EQ(std::to_string(slot_of(key)), node.command({"CLUSTER", "KEYSLOT", key})[0]) << key;
  }
}

TEST(Cluster, IsRecognisedFromAReplicaAndAskedAllAtOnce) {
  Client client(shared_cluster().nodes().back().url(), {});
  Pipeline writes;
  Pipeline reads;
  for (int i = 0; i < 50; ++i) {
    writes.command("SET", fmt::format("riffle:{}", i)).arg(i);
    reads.command("GET", fmt::format("riffle:{}", i));
  }
  Call call(30s);
  EXPECT_TRUE(client.is_cluster(call));
  client.write(writes, call);
  const Replies replies = client.read(reads, call);
  for (int i = 0; i < 50; ++i) {
    EXPECT_EQ(replies[i].integer(), i);
  }
  Pipeline info;
  info.command("INFO").arg("server");
  std::set<std::string> masters;
  for (const Replies& master : client.read_from_each_master(info, call)) {
    masters.emplace(master[0].string());
  }
  EXPECT_EQ(masters.size(), 3);
  EXPECT_EQ(call.round_trips, 3);
}

TEST(Cluster, AScriptRunsOnceOrWaitsAtEachStageOfASlotsMove) {
  RedisCluster& cluster = shared_cluster();
  Client client(cluster.url(), {});
  const std::vector<std::string> keys = {"riffle:{moving}:a", "riffle:{moving}:b"};
  const Script script(
      "redis.call('SET', KEYS[2], '') return redis.call('HINCRBY', KEYS[1], 'n', 1)");
  const Pipeline increment = Pipeline().script(script, keys);
  ASSERT_EQ(write(client, increment)[0].integer(), 1);

  std::vector<std::string> outcomes;
  RedisServer& target = cluster.master_other_than(cluster.master_of(keys[0]));
  cluster.move_slot(keys[0], target, [&] {
    const Replies replies = write(client, increment, 1s);
    const bool waited = fails(ErrorCode::unavailable, "TRYAGAIN", [&] { replies[0].checked(); });
    outcomes.push_back(waited ? "waited" : std::to_string(replies[0].integer()));
  });
  EXPECT_EQ(outcomes, (std::vector<std::string>{"2", "waited", "3"}));
  cluster.await_agreement();
  EXPECT_EQ(write(client, increment)[0].integer(), 4);
  Call call(30s);
  EXPECT_EQ(client.write(increment, call)[0].integer(), 5);
  EXPECT_EQ(call.round_trips, 1);
}

TEST(Cluster, OutlivesTheNodeInItsUrlWhetherThatHangsOrDies) {
  RedisCluster& cluster = shared_cluster();
  for (const int signal : {SIGSTOP, SIGKILL}) {
    RedisServer& master = cluster.master_of("riffle:key");
    Client client(master.url(), {.wait_replicas = 1});
    set(client, "riffle:key", std::to_string(signal));
    master.signal(signal);
    EXPECT_EQ(get(client, "riffle:key"), std::to_string(signal));
    master.kill();
    master.start();
    cluster.await_agreement();
  }
}

TEST(Sentinel, HasItsOwnCredentialsAndMustKnowTheMaster) {
  RedisSentinel group("user watcher on >word +sentinel|get-master-addr-by-name\nuser default off");
  Options options{.sentinel_user = "watcher", .sentinel_password = "word"};
  const uint16_t port = group.sentinel().port();
  const RedisServer not_a_sentinel;
  Client client(
      fmt::format("redis+sentinel://127.0.0.1:{},127.0.0.1:{}/main", not_a_sentinel.port(), port),
      options);
  set(client, "riffle:key", "1");

  Client misnamed(fmt::format("redis+sentinel://127.0.0.1:{}/other", port), options);
  EXPECT_TRUE(fails(ErrorCode::unavailable, "no master named", [&] { get(misnamed, "key"); }));
  Client direct(fmt::format("redis://watcher:word@127.0.0.1:{}", port), {});
  EXPECT_TRUE(fails(ErrorCode::unavailable, "redis+sentinel://", [&] { get(direct, "key"); }));
  options.sentinel_password = "s3cret";
  Client wrong(group.url(), options);
  EXPECT_TRUE(fails(ErrorCode::unavailable, "password", [&] { get(wrong, "key", 24h); }));

  group.sentinel().kill();
  set(client, "riffle:key", "2");
  EXPECT_EQ(get(client, "riffle:key"), "2");
}

TEST(Sentinel, LeavesAnOldMasterThatStaysUpAndWaitsOutOneThatDies) {
  RedisSentinel group;
  Client client(group.url(), {.wait_replicas = 1});
  set(client, "riffle:key", "old");
  // The Sentinel can then neither hang up on the old master's clients nor demote it.
  RedisServer& old_master = group.master();
  old_master.command({"ACL", "SETUSER", "default", "-multi", "-slaveof", "-replicaof", "-client"});
  group.fail_over();
  RedisServer& new_master = group.master();
  new_master.command({"SET", "riffle:key", "new"});
  test::wait_until("the client has moved", [&] { return get(client, "riffle:key") == "new"; });

  old_master.command({"ACL", "SETUSER", "default", "+@all"});
  group.await_replica();
  set(client, "riffle:key", "newer");
  new_master.kill();
  EXPECT_EQ(get(client, "riffle:key"), "newer");
}

TEST(Replicas, AReplicaIsNotReadAndAnUnconfirmedWriteIsNotAcknowledged) {
  const RedisServer master;
  RedisServer replica({"--replicaof", "127.0.0.1", std::to_string(master.port())});
  Client client(master.url(), {.wait_replicas = 1});
  set(client, "riffle:key", "1");
  EXPECT_EQ(replica.command({"GET", "riffle:key"})[0], "1");

  Client misdirected(replica.url(), {});
  EXPECT_TRUE(fails(ErrorCode::unavailable, "replica", [&] { get(misdirected, "riffle:key"); }));
  replica.kill();
  EXPECT_TRUE(
      fails(ErrorCode::outcome_unknown, "0 of 1", [&] { set(client, "riffle:key", "2", 1s); }));
}

}  // namespace
}  // namespace riffle::redis
