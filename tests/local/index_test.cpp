#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "local/draft.h"
#include "local/merging.h"
#include "local/sample.h"
#include "local/segment_builder.h"
#include "local/snapshot.h"
#include "local/stopped.h"
#include "model/row_packer.h"
#include "query/binder.h"
#include "query/order_key.h"

namespace riffle::local {
namespace {

using test::Sample;

const std::vector<std::string> kSorts = {
    "",      "-id",   "-score",          "time",
    "-age",  "flag",  "-time,id",        "age,-score",
    "-name", "never", "-flag,city,-age", "about,name,score,-time,_created,age"};

// A snapshot, and beside it the same records in a map, where queries are answered by the book.
class Index : public testing::Test {
 protected:
  using Sorted = std::vector<std::pair<std::string, const LooseRow*>>;

  void start(size_t records, bool has_string_ids) {
    has_string_ids_ = has_string_ids;
    schema_ = Sample::schema(has_string_ids);
    packer_.emplace(*schema_);
    numbers_ = records;
    SegmentBuilder builder(*schema_);
    for (size_t number = 0; number < records; ++number) {
      const auto row = new_row(number * 7919 % records);
      builder.add_row(row->row());
      builder.add_record(row->json());
      model_[std::string(row->id())] = row;
    }
    snapshot_.add(std::move(builder).finish({}));
  }

  std::shared_ptr<const LooseRow> new_row(size_t number) {
    const std::string json = record_ ? record_(number) : sample_.record(number, has_string_ids_);
    return std::make_shared<const LooseRow>(*schema_, packer_->pack(json, ++created_), json);
  }

  // Inserts, updates and deletes.
  void write(size_t count) {
    Changes changes;
    for (; count > 0; --count) {
      const auto row = new_row(sample_.below(3) == 0 ? numbers_++ : sample_.below(numbers_ + 1));
      const std::string id(row->id());
      changes[id] = model_[id] = row;
      if (sample_.below(4) == 0) {
        changes[id] = nullptr;
        model_.erase(id);
      }
    }
    snapshot_.apply(changes);
    sorted_.clear();
  }

  void merge_while_writing(const Snapshot& sources, size_t writes) {
    Segment merged = merge(sources, *schema_, {});
    write(writes);
    snapshot_.replace(sources, std::move(merged));
  }

  void seal() { merge_while_writing(choose_rows_to_seal(snapshot_).value(), 20); }

  Draft search(const Plan& plan) const {
    return draft_answer(find_matches(snapshot_, plan.filter, Deadline::max()), *schema_, plan,
                        Deadline::max());
  }

  const Sorted& all_in_order(const std::string& sort_text, const Sort& sort) {
    Sorted& sorted = sorted_[sort_text];
    if (sorted.empty()) {
      for (const auto& entry : model_) {
        sorted.emplace_back(order_key(sort, entry.second->row()), entry.second.get());
      }
      std::sort(sorted.begin(), sorted.end());
    }
    return sorted;
  }

  Window random_window(const Sorted& all, size_t total) {
    Window window;
    window.limit = sample_.pick<uint64_t>({0, 1, 3, 20, 20, 20, 1000});
    window.offset = sample_.below(2) == 0 ? sample_.below(3) : sample_.below(total + 3);
    if (!all.empty() && sample_.below(2) == 0) {
      window.kind = static_cast<Window::Kind>(1 + sample_.below(3));
      const auto& [key, row] = sample_.pick(all);
      window.pivot = window.kind == Window::Kind::around ? std::string(row->id()) : key;
    }
    return window;
  }

  void check_page(const Plan& plan, const Sorted& matching) {
    const Window& window = plan.window;
    const Answer answer = search(plan).answer;
    auto pivot = std::partition_point(matching.begin(), matching.end(), [&](const auto& match) {
      return window.kind == Window::Kind::after ? match.first <= window.pivot
                                                : match.first < window.pivot;
    });
    if (window.kind == Window::Kind::around) {
      pivot = std::find_if(matching.begin(), matching.end(),
                           [&](const auto& match) { return match.second->id() == window.pivot; });
      if (pivot == matching.end()) {
        ASSERT_FALSE(answer.around_rank);
        return;
      }
      ASSERT_EQ(answer.around_rank, pivot - matching.begin());
    }
    const RankRange ranks = window.ranks(matching.size(), pivot - matching.begin());
    ASSERT_EQ(answer.total, matching.size());
    ASSERT_EQ(answer.ranks.begin, ranks.begin);
    ASSERT_EQ(answer.hits.size(), ranks.size());
    for (size_t index = 0; index < ranks.size(); ++index) {
      ASSERT_EQ(answer.hits[index].json, matching[ranks.begin + index].second->json());
      ASSERT_EQ(answer.hits[index].key, matching[ranks.begin + index].first);
    }
  }

  void check_facet(Plan plan, const Sorted& matching) {
    const Column column = sample_.below(schema_->fields().size());
    const size_t limit = sample_.pick<size_t>({1, 7, 100});
    std::map<std::string_view, int64_t> counts;
    for (const auto& match : matching) {
      for (const std::string_view value : match.second->row()[column]) {
        --counts[value];
      }
    }
    std::vector<std::pair<int64_t, std::string_view>> expected;
    expected.reserve(counts.size());
    for (const auto& count : counts) {
      expected.emplace_back(count.second, count.first);
    }
    const auto end = expected.begin() + static_cast<ptrdiff_t>(std::min(limit, expected.size()));
    std::partial_sort(expected.begin(), end, expected.end());
    expected.erase(end, expected.end());

    plan.window = {};
    plan.facets = {{column, limit, std::nullopt}};
    const std::vector<ValueCount> facet = search(plan).answer.facets.at(0);
    ASSERT_EQ(facet.size(), expected.size()) << "column " << column;
    for (size_t index = 0; index < facet.size(); ++index) {
      ASSERT_EQ(facet[index].value, expected[index].second) << "column " << column;
      ASSERT_EQ(facet[index].count, -expected[index].first) << "column " << column;
      if (schema_->field(column).type == Type::text) {
        const Row row(packer_->pack(facet[index].sample, 0));
        ASSERT_TRUE(matches(plan.filter, row));
        ASSERT_TRUE(matches(Filter{OneOf{column, {facet[index].value}}}, row));
      }
    }
  }

  void check_queries(size_t count) {
    for (; count > 0 && !HasFailure(); --count) {
      check({.filter = sample_.below(12) == 0 ? "" : sample_.filter(numbers_),
             .sort = sample_.pick(kSorts)},
            count % 3 == 0);
    }
  }

  void check(const Query& query, bool with_facet = true) {
    SCOPED_TRACE(fmt::format("{} sorted by {}", query.filter.substr(0, 300), query.sort));
    Plan plan = bind_query(query, *schema_, "scope");
    const Sorted& all = all_in_order(query.sort, plan.sort);
    Sorted matching;
    std::copy_if(all.begin(), all.end(), std::back_inserter(matching),
                 [&](const auto& entry) { return matches(plan.filter, entry.second->row()); });

    // Keys of no record, as those of a cursor whose record has gone.
    const auto stranger = new_row(sample_.below(numbers_ + 9));
    const Sorted strangers{{order_key(plan.sort, stranger->row()), stranger.get()}};
    for (const Sorted* pivots :
         std::vector<const Sorted*>{&all, &matching, &matching, &strangers}) {
      plan.window = random_window(*pivots, matching.size());
      check_page(plan, matching);
    }
    if (with_facet) {
      check_facet(plan, matching);
    }
  }

  // --gtest_shuffle --gtest_repeat=N tries other seeds.
  Sample sample_{GTEST_FLAG_GET(shuffle) ? uint64_t(testing::UnitTest::GetInstance()->random_seed())
                                         : 1};
  std::function<std::string(size_t number)> record_;  // Instead of the sample's.
  bool has_string_ids_ = false;
  std::optional<Schema> schema_;
  std::optional<RowPacker> packer_;
  size_t numbers_ = 0;
  int64_t created_ = 0;
  Snapshot snapshot_;
  std::map<std::string, std::shared_ptr<const LooseRow>> model_;
  std::map<std::string, Sorted> sorted_;
};

TEST_F(Index, OneLargeSegmentAnswersAsTheModelDoes) {
  start(12'000, false);
  ASSERT_TRUE((*snapshot_.segments[0].columns)[*schema_->find("about")].words());
  ASSERT_TRUE((*snapshot_.segments[0].columns)[*schema_->find("notes")].words());
  check_queries(250);
}

TEST_F(Index, SegmentsWithDeletesAndLooseRowsAnswerAsTheModelDoes) {
  start(6'000, true);
  for (const size_t writes : {2500, 300}) {
    write(writes);
    seal();
  }
  ASSERT_EQ(snapshot_.segments.size(), 3);
  ASSERT_FALSE(snapshot_.loose.empty());
  check_queries(200);

  merge_while_writing(choose_segments_to_merge(snapshot_, {}).value(), 40);
  ASSERT_EQ(snapshot_.segments.size(), 2);
  check_queries(30);
}

TEST_F(Index, TinyAndEmptyCollectionsAnswerAsTheModelDoes) {
  start(0, false);
  check_queries(10);
  for (size_t round = 0; round < 30; ++round) {
    write(round);
    if (round % 2 == 1) {
      merge_while_writing(Snapshot(snapshot_), round % 3);
    }
    check_queries(15);
  }
}

TEST_F(Index, TiesThatOutlastSixWideSortKeysAreBrokenByTheSeventh) {
  record_ = [](size_t number) {
    return fmt::format(R"({{"id":{0},"age":{1},"score":{1},"time":{1},"city":"{1}","name":"{1}",
                           "about":"{1}","flag":{2}}})",
                       number, number / 3, number % 2);
  };
  start(3300, false);
  for (size_t round = 0; round < 4; ++round) {
    check({.filter = round % 2 == 0 ? "" : "time < 20",
           .sort = "age,score,time,city,name,about,-flag"});
  }
}

TEST_F(Index, PatternsNestedUnderOtherConditionsAreExact) {
  start(3000, false);
  for (size_t round = 0; round < 12; ++round) {
    const std::string inner =
        fmt::format("(about CONTAINS 'a{}' AND flag = true)", round % 2 == 0 ? " " : "n");
    check({.filter = fmt::format("time < {} AND (age = 7 OR {}{})", 5 << round / 2,
                                 round % 3 == 0 ? "NOT " : "", inner)});
  }
}

TEST_F(Index, TwoMergesOfOneSegmentKeepEachRecordOnce) {
  start(300, false);
  const Snapshot sources = snapshot_;
  merge_while_writing(sources, 10);
  merge_while_writing(sources, 10);
  check_queries(20);
}

TEST_F(Index, SegmentsStayFewUnderSteadyWritesAndBecomeOneWhenIdle) {
  start(5000, false);
  for (size_t round = 0; round < 25; ++round) {
    write(200);
    seal();
    if (const std::optional<Snapshot> sources = choose_segments_to_merge(snapshot_, {})) {
      merge_while_writing(*sources, 0);
    }
    ASSERT_LE(snapshot_.segments.size(), 3);
  }
  write(30);
  EXPECT_FALSE(choose_segments_to_merge(snapshot_, std::chrono::milliseconds(1)));
  merge_while_writing(choose_segments_to_merge(snapshot_, std::chrono::minutes(1)).value(), 0);
  EXPECT_FALSE(snapshot_.segments[0].live);
  EXPECT_FALSE(choose_segments_to_merge(snapshot_, std::chrono::minutes(1)));
}

TEST_F(Index, RecordsLeaveMemoryBeforeTheIndexDoes) {
  start(500, false);
  const size_t whole = snapshot_.memory_bytes();
  ASSERT_TRUE(snapshot_.fit_within(whole));
  const Plan plan = bind_query({.limit = 2}, *schema_, "scope");
  EXPECT_TRUE(search(plan).missing_ids.empty());

  ASSERT_TRUE(snapshot_.fit_within(whole - 1));
  EXPECT_EQ(search(plan).missing_ids, (std::vector{bind_id(0, *schema_), bind_id(1, *schema_)}));
  EXPECT_FALSE(snapshot_.fit_within(whole / 10));
}

TEST_F(Index, MatchesCarriedOverFromAnEarlierSnapshotAreThoseFoundAfresh) {
  start(1500, false);
  for (size_t round = 0; round < 20; ++round) {
    const Plan plan = bind_query({.filter = sample_.filter(numbers_)}, *schema_, "scope");
    const Snapshot before = snapshot_;
    const Matches earlier = find_matches(before, plan.filter, Deadline::max());
    write(80);
    seal();
    EXPECT_EQ(find_matches(snapshot_, plan.filter, Deadline::max(), &earlier).total,
              search(plan).answer.total);
  }
}

TEST_F(Index, PatternsEndAtTheDeadline) {
  start(10, false);
  const Plan plan = bind_query({.filter = "name CONTAINS 'a'"}, *schema_, "scope");
  EXPECT_THROW(find_matches(snapshot_, plan.filter, Deadline::min()), Error);
}

TEST_F(Index, AMergeEndsWhenItIsStopped) {
  start(10, false);
  std::stop_source source;
  source.request_stop();
  EXPECT_THROW(merge(snapshot_, *schema_, source.get_token()), Stopped);
}

}  // namespace
}  // namespace riffle::local
