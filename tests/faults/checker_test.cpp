#include "faults/checker.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace riffle::faults {
namespace {

Clock::time_point at(int second) {
  return Clock::time_point(std::chrono::seconds(second));
}

// Five records. Record 0 is rewritten from 1 to 2, and the whole list is read from 10 to 11.
class CheckerTest : public testing::Test {
 protected:
  CheckerTest() {
    history.initial = {1, 2, 3, 4, 5};
    history.writes = {{.item = {0, 6}, .span = {at(1), at(2)}}};
    show(6);
  }

  // Makes the answer the right one for record 0 at `stamp`.
  void show(uint64_t stamp) {
    std::vector<Item> items = {{0, stamp}, {1, 2}, {2, 3}, {3, 4}, {4, 5}};
    std::stable_sort(items.begin(), items.end(), [](const Item& left, const Item& right) {
      return left.score() < right.score();
    });
    history.answers = {{.span = {at(10), at(11)}, .total = items.size()}};
    for (const Item& item : items) {
      answer().items.push_back(item.json());
    }
  }

  Answer& answer() { return history.answers[0]; }
  Write& write() { return history.writes[0]; }

  bool passes() const { return violations(history).empty(); }
  bool finds(const std::string& words) const {
    return !passes() && violations(history)[0].find(words) != std::string::npos;
  }

  History history;
};

TEST_F(CheckerTest, FindsAStaleRecordUnlessItsWriteWasOpenOrUnknown) {
  EXPECT_TRUE(passes());
  show(1);
  EXPECT_TRUE(finds("cannot be at stamp 1"));
  write().span.ended = at(12);
  EXPECT_TRUE(passes());
  write().span.ended = at(2);
  write().outcome = Write::Outcome::unknown;
  EXPECT_TRUE(passes());
}

TEST_F(CheckerTest, FindsARefusedWriteThatHappened) {
  write().outcome = Write::Outcome::refused;
  EXPECT_TRUE(finds("cannot be at stamp 6"));
}

TEST_F(CheckerTest, FindsAShortAnswer) {
  answer().items.pop_back();
  EXPECT_TRUE(finds("4 items"));
  answer().total = 4;
  EXPECT_TRUE(finds("the total is 4"));
  answer().question.is_export = true;
  EXPECT_TRUE(finds("missing"));
}

TEST_F(CheckerTest, FindsAPageWithAHoleOrAtTheWrongOffset) {
  answer().question.limit = 4;
  answer().items.erase(answer().items.begin() + 2);
  EXPECT_TRUE(finds("missing"));
  show(6);
  answer().question.limit = 4;
  answer().items.erase(answer().items.begin());
  EXPECT_TRUE(finds("starts at 1"));
  answer().question.offset = 1;
  EXPECT_TRUE(passes());
}

TEST_F(CheckerTest, FindsDisorderStrangersAndDamage) {
  std::swap(answer().items[1], answer().items[2]);
  EXPECT_TRUE(finds("out of order"));
  answer().question.min_score = kScoreCount;
  EXPECT_TRUE(finds("no match"));
  answer().items[0] += ' ';
  EXPECT_TRUE(finds("nobody wrote"));
}

TEST_F(CheckerTest, ExcusesOnlyWhatARollbackCanHaveLost) {
  history.rollback = {.kept_before = at(0), .lost_after = at(0), .span = {at(5), at(6)}};
  EXPECT_TRUE(finds("cannot be at stamp 6"));
  show(1);
  EXPECT_TRUE(passes());
  history.rollback = {.kept_before = at(3), .span = {at(5), at(6)}};
  EXPECT_TRUE(finds("cannot be at stamp 1"));
  history.rollback = {.kept_before = at(0), .span = {at(5), at(6)}};
  write().waited_for_replica = true;
  EXPECT_TRUE(finds("cannot be at stamp 1"));
}

TEST_F(CheckerTest, FindsAnIncrementAppliedTwiceOrNotAtAll) {
  history.writes.push_back({.target = Write::Target::counter, .span = {at(1), at(2)}});
  for (const uint64_t count : {0, 1, 2}) {
    history.counter = count;
    EXPECT_EQ(passes(), count == 1);
  }
}

}  // namespace
}  // namespace riffle::faults
