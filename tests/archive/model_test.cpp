#include <future>
#include <random>

#include "archive/archive_fixture.h"
#include "model_check/library_subject.h"
#include "support/cluster.h"

namespace riffle::test {
namespace {

// Runs the archive at random moments, and sometimes while the next steps go on.
class ArchivingSubject : public LibrarySubject {
 public:
  ArchivingSubject(const std::string& url, const Options& options, uint64_t seed)
      : LibrarySubject(url, options), random_(seed + 1) {}

  bool archives() const override { return true; }

  void disturb() override {
    if (random_() % 6 != 0) {
      return;
    }
    finish();
    run_ = std::async(std::launch::async, [this] { return written().archive(); });
    if (random_() % 2 == 0) {
      finish();
    }
  }

  void alter(const std::string& schema) override {
    finish();
    LibrarySubject::alter(schema);
  }

  // Returns how many records all the runs have moved.
  uint64_t finish() { return moved_ += run_.valid() ? run_.get() : 0; }

 private:
  std::minstd_rand random_;
  uint64_t moved_ = 0;
  std::future<uint64_t> run_;
};

using ArchiveModel = Twins;
ON_EVERY_DATABASE(ArchiveModel);

TEST_P(ArchiveModel, BothEnginesAgreeWithTheModelWhileRecordsMove) {
  uint64_t moved = 0;
  std::set<std::string> sources;
  const uint64_t first = 100'000 * static_cast<uint64_t>(GetParam());
  for (uint64_t seed = first; seed < first + seeds(4) && !HasFailure(); ++seed) {
    ArchivingSubject subject(redis_url_,
                             {.engine = seed % 2 == 0 ? Engine::redis : Engine::local,
                              .prefix = unique_prefix(),
                              .archive_url = url},
                             seed);
    check_against_model(subject, seed, 120);
    moved += subject.finish();
    EXPECT_EQ(subject.written().verify(), std::vector<std::string>());
    for (const auto& [source, count] : subject.sources()) {
      sources.insert(source);
    }
  }
  EXPECT_GT(moved, 0U);
  EXPECT_TRUE(sources.contains("archive"));
  EXPECT_EQ(tables(), std::vector<std::string>());
}

TEST(ArchiveOnACluster, AgreesWithTheModel) {
  if (const std::string why = SqlServer::why_missing(SqlProduct::postgres); !why.empty()) {
    GTEST_SKIP() << why;
  }
  const RedisCluster cluster;
  const std::string url = shared_sql(SqlProduct::postgres).new_database();
  ArchivingSubject subject(cluster.url(), {.archive_url = url}, 1);
  check_against_model(subject, 1, 120);
  EXPECT_GT(subject.finish(), 0U);
}

}  // namespace
}  // namespace riffle::test
