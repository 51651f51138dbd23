#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "riffle/riffle.h"
#include "support/redis_server.h"

namespace riffle::test {

struct Item {
  int id = 0;
  int group = 0;
  std::optional<int> score{};

  bool is_odd() const { return id % 2 == 1; }

  std::string json() const {
    return fmt::format(R"({{"id":{},"group":{},"score":{},"name":"Item {}","tags":["all","{}"]}})",
                       id, group, score ? std::to_string(*score) : "null", id % 7,
                       is_odd() ? "odd" : "even");
  }
};

// A filter and a sort, "score" or "-score", with the same filter for the model.
struct Listing {
  std::string filter{};
  std::function<bool(const Item&)> holds = [](const Item&) { return true; };
  std::string sort = "-score";

  Query query() const { return {.filter = filter, .sort = sort, .explain = true}; }
};

inline Listing in_group(int group) {
  return {fmt::format("group = {}", group), [=](const Item& item) { return item.group == group; }};
}

// The collection "items" and a model of it. One client writes, and another reads.
class RemoteTest : public ::testing::Test {
 protected:
  static constexpr int kGroups = 4;
  static constexpr size_t kShards = 16;

  void create(int count, std::string_view views = "[]",
              const std::string& url = shared_redis().url()) {
    url_ = url;
    writer_ = Client(url_, options_)
                  .create("items", fmt::format(R"({{"id": "id", "views": {},
        "fields": {{"id": "int", "group": "int", "score": "int", "name": "text",
                    "tags": "keyword[]"}}}})",
                                               views));
    put_random(0, count);
    reconnect();
  }

  // A new reader, with the options as they are now.
  void reconnect() {
    reader_.reset();
    reader_.emplace(url_, options_);
  }

  void put(const Item& item) {
    writer_->put(item.json());
    model_[item.id] = item;
  }

  void remove(int id) {
    writer_->remove(id);
    model_.erase(id);
  }

  // Scores tie often, and one in ten is absent.
  void put_random(int first_id, int count) {
    std::vector<std::string> records;
    for (int id = first_id; id < first_id + count; ++id) {
      Item item{id, static_cast<int>(random_() % kGroups)};
      if (random_() % 10 != 0) {
        item.score = static_cast<int>(random_() % 200);
      }
      records.push_back(item.json());
      model_[id] = item;
    }
    ASSERT_EQ(writer_->put_many(records).written, records.size());
  }

  std::vector<Item> expected(const Listing& listing) const {
    std::vector<Item> items;
    for (const auto& [id, item] : model_) {
      if (listing.holds(item)) {
        items.push_back(item);
      }
    }
    const int sign = listing.sort.starts_with('-') ? -1 : 1;
    std::sort(items.begin(), items.end(), [&](const Item& left, const Item& right) {
      return std::tuple(!left.score, sign * left.score.value_or(0), sign * left.id) <
             std::tuple(!right.score, sign * right.score.value_or(0), sign * right.id);
    });
    return items;
  }

  static void expect_page(const Page& page, const std::vector<Item>& all, size_t offset,
                          size_t limit = 20) {
    std::vector<std::string> records;
    for (size_t rank = offset; rank < std::min(offset + limit, all.size()); ++rank) {
      records.push_back(all[rank].json());
    }
    EXPECT_EQ(page.total, all.size());
    EXPECT_EQ(page.items, records) << "at offset " << offset;
  }

  Page ask(const Query& query) const { return reader_->collection("items").query(query); }

  // Checks one page against the model, and tells how it was answered.
  Explanation check(const Listing& listing, size_t offset = 0) const {
    Query query = listing.query();
    query.offset = offset;
    const Page page = ask(query);
    expect_page(page, expected(listing), offset);
    return page.explain.value_or(Explanation{});
  }

  // Checks pages by offset, by cursor in both directions and around a record, all over the list.
  void check_all_paging(const Listing& listing, std::string_view source) const {
    SCOPED_TRACE(listing.filter + " by " + listing.sort);
    const std::vector<Item> all = expected(listing);
    const auto ask_for = [&](const auto& page_with) {
      Query query = listing.query();
      page_with(query);
      Page page = ask(query);
      EXPECT_EQ(page.explain.value_or(Explanation{}).source, source);
      return page;
    };
    for (size_t offset = 0; offset < all.size(); offset += all.size() / 11 + 1) {
      const Page page = ask_for([&](Query& query) { query.offset = offset; });
      expect_page(page, all, offset);
      const size_t before = std::min<size_t>(offset, 20);
      expect_page(ask_for([&](Query& query) { query.after = page.end_cursor; }), all, offset + 20);
      expect_page(ask_for([&](Query& query) { query.before = page.start_cursor; }), all,
                  offset - before, before);
      const Page around = ask_for([&](Query& query) { query.around = all[offset].id; });
      expect_page(around, all, offset - offset % 20);
      EXPECT_EQ(around.position, offset + 1);
    }
    expect_page(ask_for([&](Query& query) { query.offset = all.size() + 600; }), all, all.size());
  }

  CollectionStats stats() const { return reader_->stats().at(0); }

  std::vector<std::string> keys(std::string_view role, RedisServer& server = shared_redis()) const {
    return server.command({"KEYS", fmt::format("{}:*}}:{}:*", options_.prefix, role)});
  }

  Options options_{.prefix = unique_prefix(), .page_cache_bytes = 0};
  std::string url_;
  std::mt19937 random_{1};
  std::map<int, Item> model_;
  std::optional<Collection> writer_;
  std::optional<Client> reader_;
};

}  // namespace riffle::test
