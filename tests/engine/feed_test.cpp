#include "engine/engine_fixture.h"

namespace riffle::test {
namespace {

class FeedTest : public testing::Test {
 protected:
  using Items = std::vector<std::string>;

  void append(int first, int last) {
    for (int value = first; value <= last; ++value) {
      feed_.append(std::to_string(value));
    }
  }

  const Client client_{shared_redis().url(), {.prefix = unique_prefix()}};
  const Feed feed_ = client_.feed("news");
};

TEST_F(FeedTest, PagesNewestFirstWithRepeats) {
  EXPECT_EQ(feed_.query().pages, 0U);
  for (const char* value : {"1", "1", R"({ "a": null })", "\"阿\"", "1"}) {
    feed_.append(value);
  }
  const Page second = feed_.query({.limit = 2, .page = 2});
  EXPECT_EQ(second.items, (Items{R"({"a":null})", "1"}));
  EXPECT_EQ(second.total, 5U);
  EXPECT_EQ(second.pages, 3U);
  EXPECT_TRUE(second.has_prev && second.has_next);
  EXPECT_EQ(feed_.query({.offset = uint64_t{1} << 62}).items, Items{});
  EXPECT_EQ(feed_.query({.limit = 0}).total, 5U);
}

TEST_F(FeedTest, RemembersItsCap) {
  feed_.append("0", 3);
  append(1, 5);
  EXPECT_EQ(feed_.query().items, (Items{"5", "4", "3"}));
}

TEST_F(FeedTest, CursorsDoNotDriftAsEntriesArriveOrAreTrimmed) {
  feed_.append("1", 6);
  append(2, 5);
  const std::optional<std::string> at_four = feed_.query({.limit = 2}).end_cursor;
  append(6, 7);
  const Page older = feed_.query({.after = at_four});
  EXPECT_EQ(older.items, (Items{"3", "2"}));
  EXPECT_FALSE(older.has_next);
  const Page newer = feed_.query({.limit = 2, .before = at_four});
  EXPECT_EQ(newer.items, (Items{"6", "5"}));
  EXPECT_TRUE(newer.has_prev && newer.has_next);

  append(8, 12);
  EXPECT_EQ(feed_.query({.after = at_four}).items, Items{});
  EXPECT_EQ(feed_.query({.limit = 2, .before = at_four}).items, (Items{"8", "7"}));
}

TEST_F(FeedTest, RefusesWhatItCannotTake) {
  append(1, 1);
  const std::optional<std::string> cursor = feed_.query().end_cursor;
  EXPECT_TRUE(refuses([&] { feed_.append("not json"); }, ErrorCode::invalid_record));
  EXPECT_TRUE(refuses([&] { feed_.append("1", 0); }, ErrorCode::limit_exceeded));
  EXPECT_TRUE(refuses([&] { feed_.query({.sort = "a"}); }, ErrorCode::invalid_request));
  EXPECT_TRUE(
      refuses([&] { client_.feed("other").query({.after = cursor}); }, ErrorCode::invalid_cursor));
  feed_.drop();
  EXPECT_EQ(feed_.query().total, 0U);
}

}  // namespace
}  // namespace riffle::test
