#include <gtest/gtest.h>

#include <future>
#include <random>

#include "engine/engine_fixture.h"
#include "model_check/library_subject.h"
#include "riffle/riffle.h"
#include "support/cluster.h"
#include "support/redis_server.h"

namespace riffle::test {
namespace {

// Rebuilds every row and view, again and again, while the check runs.
class RebuildingSubject : public LibrarySubject {
 public:
  using LibrarySubject::LibrarySubject;
  ~RebuildingSubject() override { finish(); }

  void disturb() override {
    if (rebuild_.valid() &&
        rebuild_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      return;
    }
    finish();
    rebuild_ = std::async(std::launch::async, [this] { written().repair(); });
  }

  void alter(const std::string& schema) override {
    finish();
    LibrarySubject::alter(schema);
  }

  void finish() {
    if (rebuild_.valid()) {
      rebuild_.get();
    }
  }

 private:
  std::future<void> rebuild_;
};

// Deletes a random key among those that expire: result sets, their locks and their ledger.
class ForgetfulSubject : public LibrarySubject {
 public:
  ForgetfulSubject(const std::string& url, const Options& options)
      : LibrarySubject(url, options), pattern_(options.prefix + ":*") {}

  void disturb() override {
    const std::vector<std::string> keys = shared_redis().command({"KEYS", pattern_});
    for (int tries = 0; tries < 4; ++tries) {
      const std::string& key = keys[random_() % keys.size()];
      if (shared_redis().command({"PTTL", key}).front() != "-1") {
        shared_redis().command({"DEL", key});
      }
    }
  }

 private:
  std::string pattern_;
  std::minstd_rand random_;
};

class ModelTest : public testing::TestWithParam<Engine> {
 protected:
  static constexpr int kSteps = 120;

  static Options options() { return {.engine = GetParam(), .prefix = unique_prefix()}; }

  static void check(LibrarySubject& subject, uint64_t seed) {
    check_against_model(subject, seed, kSteps);
    EXPECT_EQ(subject.written().verify(), std::vector<std::string>());
  }
};

TEST_P(ModelTest, AgreesWithTheModel) {
  std::set<std::string> sources;
  for (uint64_t seed = 0; seed < seeds(16) && !HasFailure(); ++seed) {
    LibrarySubject subject(shared_redis().url(), options());
    check(subject, seed);
    for (const auto& [source, count] : subject.sources()) {
      sources.insert(source);
    }
  }
  using Names = std::set<std::string>;
  EXPECT_EQ(sources, GetParam() == Engine::local
                         ? Names{"index"}
                         : Names({"page cache", "result set", "scan", "view"}));
}

TEST_P(ModelTest, AgreesUnderTinyBudgetsShortTtlsAndAShortLog) {
  for (uint64_t seed = 1000; seed < 1000 + seeds(8) && !HasFailure(); ++seed) {
    Options tiny = options();
    tiny.log_bytes = seed % 2 == 0 ? 1 : 20'000;
    tiny.result_set_ttl = std::chrono::milliseconds(seed % 3 == 0 ? 5 : 5000);
    tiny.max_result_sets = 2;
    tiny.max_result_set_members = 100;
    tiny.page_cache_bytes = 2000;
    LibrarySubject subject(shared_redis().url(), tiny);
    check(subject, seed);
  }
}

TEST_P(ModelTest, AgreesWhileAnAlterIsInProgress) {
  for (uint64_t seed = 2000; seed < 2000 + seeds(4) && !HasFailure(); ++seed) {
    RebuildingSubject subject(shared_redis().url(), options());
    check_against_model(subject, seed, kSteps);
    subject.finish();
    EXPECT_EQ(subject.written().verify(), std::vector<std::string>());
  }
}

TEST_P(ModelTest, AgreesWhileResultSetsAndLocksAreDeleted) {
  for (uint64_t seed = 3000; seed < 3000 + seeds(3) && !HasFailure(); ++seed) {
    ForgetfulSubject subject(shared_redis().url(), options());
    check(subject, seed);
  }
}

TEST_P(ModelTest, AgreesOnAThreeNodeCluster) {
  static const RedisCluster cluster;
  for (uint64_t seed = 4000; seed < 4000 + seeds(4) && !HasFailure(); ++seed) {
    LibrarySubject subject(cluster.url(), options());
    check(subject, seed);
  }
}

TEST_P(ModelTest, AnswersEveryReportedCase) {
  if (reported_cases().empty()) {
    GTEST_SKIP() << "../shared/cases/reported.jsonl is missing";
  }
  for (const std::string& line : reported_cases()) {
    LibrarySubject subject(shared_redis().url(), options());
    check_reported_case(subject, line);
  }
}

ON_BOTH_ENGINES(ModelTest);

}  // namespace
}  // namespace riffle::test
