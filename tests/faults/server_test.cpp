// Faults of one server, of the network to it, and of Riffle's own processes.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "faults/campaign.h"
#include "support/child_process.h"
#include "support/proxy.h"
#include "support/redis_server.h"

namespace riffle::faults {
namespace {

using namespace std::chrono_literals;
using test::Proxy;
using test::wait_until;

class OneServer : public testing::Test {
 protected:
  void restart_with_data() {
    server.command({"CONFIG", "SET", "appendonly", "yes"});
    wait_until("the append-only file is written", [&] {
      return server.info("aof_rewrite_in_progress") == "0" &&
             server.info("aof_rewrite_scheduled") == "0";
    });
    trial.await_steps();
    server.kill();
    std::this_thread::sleep_for(trial.random_below(100) * 1ms);
    server.start({"--appendonly", "yes"});
    server.command({"CONFIG", "SET", "appendonly", "no"});
  }

  void restart_empty() {
    lose_everything([&] {
      server.kill();
      server.start();
    });
  }

  void flush_all() {
    lose_everything([&] { server.command({"FLUSHALL"}); });
  }

  void lose_everything(const std::function<void()>& wipe) {
    trial.witness().tolerate({ErrorCode::unknown_collection, ErrorCode::data_loss});
    wipe();
    trial.expect_answers(false);
    trial.await_steps();
    trial.start_over([] {});
  }

  void write_and_perhaps_alter() {
    if (trial.random_below(2) == 0) {
      trial.items().alter(trial.other_schema());
    }
    trial.witness().put(trial.director(), trial.spare_items());
    trial.await_recovery();
  }

  // Undoes `doomed`. Returns what that did to the history, for the caller to tell the witness.
  Rollback restore_dump(const std::function<void()>& doomed) {
    Rollback rollback{.kept_before = Clock::now()};
    server.command({"SAVE"});
    rollback.lost_after = Clock::now();
    doomed();
    rollback.span.began = Clock::now();
    server.kill();
    server.start();
    rollback.span.ended = Clock::now();
    std::filesystem::remove(server.folder() / "dump.rdb");
    return rollback;
  }

  // Until the alter is run again, the shards may be ahead of the catalog, and refuse to be used.
  void restore_dump_in_alter() {
    trial.witness().tolerate({ErrorCode::conflict, ErrorCode::data_loss});
    const std::string schema = trial.other_schema();
    std::jthread alter;
    trial.witness().note(restore_dump([&] {
      alter = std::jthread([&] {
        Span span;
        trial.witness().attempt([&] { trial.items().alter(schema); }, span);
      });
      std::this_thread::sleep_for(trial.random_below(20) * 1ms);
    }));
    alter.join();
    trial.items().alter(schema);
  }

  void flush_scripts() {
    for (int i = 0; i < 3; ++i) {
      server.command({"SCRIPT", "FLUSH"});
      trial.await_steps();
    }
  }

  void freeze() {
    server.signal(SIGSTOP);
    std::this_thread::sleep_for(trial.random_below(700) * 1ms);
    server.signal(SIGCONT);
  }

  // The workers are cut off while several logs' worth is written.
  void outrun_the_log() {
    proxy.spoil(Proxy::Fault::cut_request, "", UINT32_MAX);
    for (size_t written = 0; written < 2 * Trial::kLogBytes;) {
      const std::vector<Item> items = trial.spare_items();
      trial.witness().put(trial.director(), items);
      written += 2 * items.size() * items[0].json().size();
    }
    proxy.spoil(Proxy::Fault::cut_request, "", 0);
  }

  std::vector<std::string> keys_of_items(bool with_ttl) const {
    return server.command(
        {"EVAL",
         "local kept = {} for _, key in ipairs(redis.call('KEYS', 'riffle:items:*')) do "
         "if (redis.call('PTTL', key) >= 0) == (ARGV[1] == '1') then kept[#kept + 1] = key end "
         "end table.sort(kept) return kept",
         "0", with_ttl ? "1" : "0"});
  }

  // As a volatile-* policy does. No call may fail for it.
  void evict_caches() {
    for (int i = 0; i < 3; ++i) {
      for (const std::string& key : keys_of_items(true)) {
        if (trial.random_below(2) == 0) {
          server.command({"UNLINK", key});
        }
      }
      trial.await_steps();
    }
  }

  // As an allkeys-* policy does. Only the loss of records is past repair.
  void evict_a_key() {
    trial.witness().tolerate({ErrorCode::data_loss});
    const std::vector<std::string> keys = keys_of_items(false);
    const std::string& key = keys[trial.random_below(keys.size())];
    server.command({"UNLINK", key});
    trial.await_steps();
    trial.await_steps();
    trial.start_over([&] {
      EXPECT_FALSE(trial.items().verify().empty()) << key;
      if (key.ends_with(":records")) {
        trial.director().client.drop("items");
      } else {
        trial.items().repair();
      }
    });
  }

  void run_out_of_memory() {
    trial.witness().tolerate({ErrorCode::redis_full});
    server.command({"CONFIG", "SET", "maxmemory", "1"});
    EXPECT_FALSE(trial.witness().put(trial.director(), trial.spare_items()));
    EXPECT_TRUE(trial.witness().remove(trial.director(), Trial::kFirstSpareId));
    trial.expect_answers(true);
    trial.await_steps();
    server.command({"CONFIG", "SET", "maxmemory", "0"});
  }

  // Once for any request, once for requests with a record, and once for those with a counter.
  void spoil(Proxy::Fault fault, unsigned count) {
    const std::array triggers = {"", R"("stamp":)", R"("count":)"};
    const unsigned first = trial.random_below(triggers.size());
    for (unsigned i = 0; i < count; ++i) {
      proxy.spoil(fault, triggers[(first + i) % triggers.size()], 2);
      wait_until("the proxy has struck", [&] { return proxy.pending() == 0; });
    }
    std::this_thread::sleep_for(Proxy::kDelay * 2);
  }

  // Kills a process that runs `words`, once Redis has had more than `spared` of its requests that
  // contain `trigger`.
  void kill_in(std::vector<std::string> words, const std::string& trigger, unsigned spared) {
    Proxy trap(server.port());
    trap.spoil(Proxy::Fault::drop_reply, trigger, 1, spared);
    words.insert(words.begin(), {RIFFLE_FAULT_VICTIM, test::RedisServer::url_at(trap.port())});
    const test::ChildProcess victim(words, server.folder() / "victim.log");
    wait_until("the victim is caught", [&] { return trap.pending() == 0 || victim.has_ended(); });
    EXPECT_FALSE(victim.has_ended()) << "it made only " << spared << " such requests";
  }

  void kill_in_write() {
    const std::filesystem::path path = server.folder() / "records.jsonl";
    std::ofstream file(path);
    for (const Item& item : trial.spare_items()) {
      file << item.json() << std::endl;
      trial.witness().note(
          {.item = item, .span = {Clock::now(), Clock::now()}, .outcome = Write::Outcome::unknown});
    }
    kill_in({"put", path}, "riffle:", trial.random_below(3));
  }

  void kill_in_alter() {
    const std::string schema = trial.other_schema();
    kill_in({"alter", schema}, "riffle:", trial.random_below(8));
    trial.await_recovery();
    trial.items().alter(schema);
  }

  void kill_in_drop() {
    trial.witness().tolerate({ErrorCode::unknown_collection});
    kill_in({"drop"}, "riffle:", trial.random_below(4));
    trial.await_steps();
    trial.start_over([&] {
      Span span;
      trial.witness().attempt([&] { trial.director().client.drop("items"); }, span);
      EXPECT_EQ(keys_of_items(false), std::vector<std::string>());
    });
  }

  test::RedisServer server;
  Proxy proxy{server.port()};
  Trial trial{{.url = server.url(),
               .workers_url = test::RedisServer::url_at(proxy.port()),
               .workers_timeout = 500ms,
               .seed = campaign_seed()}};
};

TEST_F(OneServer, NoFaultGivesAWrongAnswer) {
  const auto busy = [&] { write_and_perhaps_alter(); };
  run_campaign(trial,
               {{"restart with data", [&] { restart_with_data(); }},
                {"restart empty", [&] { restart_empty(); }},
                {"FLUSHALL", [&] { flush_all(); }},
                {"restore a dump", [&] { trial.witness().note(restore_dump(busy)); }},
                {"restore a dump in an alter", [&] { restore_dump_in_alter(); }},
                {"SCRIPT FLUSH", [&] { flush_scripts(); }},
                {"freeze", [&] { freeze(); }},
                {"outrun the log", [&] { outrun_the_log(); }},
                {"evict caches", [&] { evict_caches(); }},
                {"evict a key", [&] { evict_a_key(); }},
                {"out of memory", [&] { run_out_of_memory(); }},
                {"delayed replies", [&] { spoil(Proxy::Fault::delay_reply, 3); }},
                {"dropped replies", [&] { spoil(Proxy::Fault::drop_reply, 1); }},
                {"cut replies", [&] { spoil(Proxy::Fault::cut_reply, 6); }},
                {"cut requests", [&] { spoil(Proxy::Fault::cut_request, 6); }},
                {"late requests", [&] { spoil(Proxy::Fault::late_request, 6); }},
                {"kill in a write", [&] { kill_in_write(); }},
                {"kill in an alter", [&] { kill_in_alter(); }},
                {"kill in a drop", [&] { kill_in_drop(); }}},
               80);
}

TEST_F(OneServer, TheCheckerCatchesPlantedFaults) {
  const auto finds = [](const std::vector<std::string>& findings, const std::string& words) {
    return std::any_of(findings.begin(), findings.end(), [&](const std::string& finding) {
      return finding.find(words) != std::string::npos;
    });
  };
  const auto lose_writes = [&] { restore_dump([&] { write_and_perhaps_alter(); }); };
  EXPECT_TRUE(finds(trial.run(lose_writes), "cannot be at stamp"));
  const auto repeat_an_increment = [&] {
    trial.director().client.collection("counters").increment(2, R"({"count":1000})");
  };
  EXPECT_TRUE(finds(trial.run(repeat_an_increment), "writes were applied"));
  EXPECT_TRUE(finds(trial.run([&] { trial.items().remove(Trial::kIdCount - 1); }), "total"));
}

TEST_F(OneServer, AClientThatSleptThroughARestoreTellsTheLostAlterFromTheNext) {
  const Query query{.filter = "score >= 10", .sort = "score"};
  const std::vector<std::string> expected = trial.items().query(query).items;
  const Collection sleeper = Client(server.url()).collection("items");
  restore_dump([&] {
    trial.items().alter(
        R"({"id": "id", "fields": {"id": "int", "score": "int", "team": "int"}, "shards": 4})");
    sleeper.describe();
  });
  trial.items().alter(
      R"({"id": "id", "fields": {"id": "int", "stamp": "int", "score": "int"}, "shards": 4})");
  EXPECT_EQ(sleeper.query(query).items, expected);
}

TEST_F(OneServer, AClientThatSleptThroughARestoreDoesNotCarryOnALostAlter) {
  const Collection sleeper = Client(server.url()).collection("items");
  restore_dump([&] {
    kill_in({"alter", trial.other_schema()}, ":rows", 0);
    EXPECT_TRUE(sleeper.describe().next_schema);
  });
  sleeper.put(Item{0, 1}.json());
  EXPECT_NO_THROW(trial.items().put(Item{0, 2}.json()));
}

TEST_F(OneServer, NothingIsWrittenWhereRecordsCanBeEvicted) {
  server.command({"CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru"});
  const Collection items = Client(server.url()).collection("items");
  try {
    items.put(Item{Trial::kIdCount, 1}.json());
    ADD_FAILURE() << "the write was accepted";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::unsafe_redis);
    EXPECT_NE(std::string(error.what()).find("noeviction"), std::string::npos) << error.what();
  }
  EXPECT_EQ(items.query({}).total, Trial::kIdCount);
  server.command({"CONFIG", "SET", "maxmemory-policy", "volatile-lru"});
  EXPECT_NO_THROW(items.put(Item{Trial::kIdCount, 1}.json()));
}

}  // namespace
}  // namespace riffle::faults
