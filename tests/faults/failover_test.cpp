// Faults of a Sentinel's master and of a Cluster.

#include <gtest/gtest.h>

#include <map>
#include <thread>

#include "faults/campaign.h"
#include "support/cluster.h"
#include "support/sentinel.h"

namespace riffle::faults {
namespace {

using test::RedisServer;

Trial::Setup replicated_setup(const std::string& url) {
  return {.url = url,
          .workers_url = url,
          .workers_timeout = std::chrono::seconds(2),
          .has_replicas = true,
          .seed = campaign_seed()};
}

// Runs a failover that may lose what the replica has yet to receive, and nothing else.
void fail_over(Trial& trial, const RedisServer& master, const RedisServer& replica,
               const std::function<void()>& replace_master) {
  Rollback rollback{.kept_before = Clock::now()};
  const uint64_t offset = std::stoull(master.info("master_repl_offset"));
  test::wait_until("the replica has caught up",
                   [&] { return std::stoull(replica.info("slave_repl_offset")) >= offset; });
  rollback.span.began = Clock::now();
  replace_master();
  rollback.span.ended = Clock::now();
  trial.witness().note(rollback);
}

// The replica is cut off first, so that the master takes acknowledged writes to its grave.
void kill_ahead_of_replica(Trial& trial, RedisServer& master, const RedisServer& replica) {
  replica.command({"CONFIG", "SET", "masterauth", "wrong"});
  master.command({"CLIENT", "KILL", "TYPE", "replica"});
  trial.witness().put(trial.director(), trial.spare_items());
  master.kill();
  replica.command({"CONFIG", "SET", "masterauth", ""});
  test::wait_until("the replica is promoted", [&] { return replica.info("role") == "master"; });
}

TEST(UnderSentinel, NoFaultGivesAWrongAnswer) {
  test::RedisSentinel group;
  Trial trial(replicated_setup(group.url()));
  const auto with_failover = [&](const std::function<void()>& depose) {
    fail_over(trial, group.master(), group.replica(), [&] {
      const RedisServer& successor = group.replica();
      depose();
      test::wait_until("the Sentinel agrees", [&] { return &group.master() == &successor; });
      group.await_replica();
    });
  };
  const auto kill = [&] {
    RedisServer& master = group.master();
    const RedisServer& replica = group.replica();
    kill_ahead_of_replica(trial, master, replica);
    master.start({"--replicaof", "127.0.0.1", std::to_string(replica.port())});
  };
  run_campaign(
      trial,
      {{"Sentinel's master is killed", [&] { with_failover(kill); }},
       {"Sentinel's master is replaced", [&] { with_failover([&] { group.fail_over(); }); }}},
      6);
}

TEST(UnderSentinel, NothingIsAcknowledgedThatTheReplicaLacks) {
  test::RedisSentinel group;
  const Client client(group.url(), {.timeout = std::chrono::seconds(1), .wait_replicas = 1});
  const std::string schema = R"({"id": "id", "fields": {"id": "int"}})";
  Client(group.url(), {.wait_replicas = 1}).create("items", schema);
  const Collection items = client.collection("items");
  group.replica().kill();
  Witness witness({}, 0);
  Span span;
  EXPECT_EQ(witness.attempt([&] { items.put(R"({"id": 1})"); }, span), Write::Outcome::unknown);
  EXPECT_EQ(witness.attempt([&] { client.create("more", schema); }, span), Write::Outcome::unknown);
  EXPECT_EQ(client.list(), std::vector<std::string>{"items"});
}

class InACluster : public testing::Test {
 protected:
  // A key of some shard.
  std::string random_key() {
    std::vector<std::string> keys;
    for (const RedisServer& node : cluster.nodes()) {
      const std::vector<std::string> found = node.command({"KEYS", "riffle:items:*:records"});
      keys.insert(keys.end(), found.begin(), found.end());
    }
    return keys.at(trial.random_below(keys.size()));
  }

  // A node holds no new election for four seconds after its last. Meanwhile it may not take over at
  // all, or do so under its old epoch, and then yield to a master that restarts with an older dump.
  const RedisServer& electable_replica_of(const RedisServer& master) {
    const RedisServer& replica = cluster.replica_of(master);
    std::this_thread::sleep_until(elected_at[&replica] + std::chrono::milliseconds(4500));
    return replica;
  }

  void kill_a_master() {
    RedisServer& master = cluster.master_of(random_key());
    const RedisServer& replica = electable_replica_of(master);
    fail_over(trial, master, replica, [&] {
      kill_ahead_of_replica(trial, master, replica);
      elected_at[&replica] = Clock::now();
      master.start();
      cluster.await_agreement();
    });
  }

  // A planned failover loses nothing.
  void replace_a_master() {
    const RedisServer& replica = electable_replica_of(cluster.master_of(random_key()));
    replica.command({"CLUSTER", "FAILOVER"});
    test::wait_until("the replica is promoted", [&] { return replica.info("role") == "master"; });
    elected_at[&replica] = Clock::now();
    cluster.await_agreement();
  }

  void move_slots_during(const std::function<void()>& activity) {
    const Worker busy([&] {
      activity();
      return true;
    });
    for (int i = 0; i < 2; ++i) {
      const std::string key = random_key();
      cluster.move_slot(key, cluster.master_other_than(cluster.master_of(key)));
      cluster.await_agreement();
    }
  }

  void scan() {
    trial.witness().ask(scanner, {.min_score = 1});
    trial.witness().ask(scanner, {.min_score = 1, .is_export = true});
  }

  void import() { trial.witness().put(trial.director(), trial.spare_items()); }

  void alter() {
    Span span;
    EXPECT_EQ(trial.witness().attempt([&] { trial.items().alter(trial.other_schema()); }, span),
              Write::Outcome::acknowledged);
  }

  test::RedisCluster cluster{true};
  std::map<const RedisServer*, Clock::time_point> elected_at;
  Trial trial{replicated_setup(cluster.url())};
  const Witness::Party scanner{
      Client(cluster.url(), {.max_result_sets = 0, .page_cache_bytes = 0})};
};

TEST_F(InACluster, NoFaultGivesAWrongAnswer) {
  run_campaign(trial,
               {{"a Cluster's master is killed", [&] { kill_a_master(); }},
                {"a Cluster's master is replaced", [&] { replace_a_master(); }},
                {"slots move in a scan", [&] { move_slots_during([&] { scan(); }); }},
                {"slots move in an import", [&] { move_slots_during([&] { import(); }); }},
                {"slots move in an alter", [&] { move_slots_during([&] { alter(); }); }}},
               14);
}

}  // namespace
}  // namespace riffle::faults
