#include "model_check/filters.h"
#include "remote/fixture.h"
#include "support/refusal.h"

namespace riffle::test {
namespace {

class Scans : public RemoteTest {
 protected:
  Scans() { options_.max_result_sets = 0; }
};

TEST_F(Scans, ServeEveryKindOfPage) {
  create(300);
  check_all_paging(in_group(1), "scan");
  check_all_paging({.sort = "score"}, "scan");
}

// The padding makes chunks short, so most rows lie past the sample that a scan reads unfiltered.
TEST_F(Scans, ThePrefilterHoldsBackNoMatch) {
  const std::vector<ModelField> fields{
      {"t", "text"}, {"k", "keyword"}, {"l", "text", true}, {"i", "int"}, {"f", "float", true}};
  const Collection records =
      Client(shared_redis().url(), options_).create("padded", R"({"shards": 2,
      "fields": {"t": "text", "k": "keyword", "l": "text[]", "i": "int", "f": "float[]"}})");
  Dice dice(1);
  std::vector<ModelRecord> model(1000);
  std::vector<std::string> documents;
  for (ModelRecord& record : model) {
    record.members["padding"] = '"' + std::string(2500, '.') + '"';
    for (const ModelField& field : fields) {
      record.meanings[field.name] = {};
      if (dice.one_in(3)) {
        redraw(dice, field, record);
      }
    }
    documents.push_back(record.json());
  }
  ASSERT_EQ(records.put_many(documents).written, model.size());
  for (int turn = 0; turn < 150; ++turn) {
    const ModelFilter filter = FilterDrawer(dice, fields, false).draw(turn % 3);
    const auto matches = [&](const ModelRecord& record) { return filter.matches(record); };
    ASSERT_EQ(records.query({.filter = filter.text, .limit = 0}).total,
              static_cast<uint64_t>(std::ranges::count_if(model, matches)))
        << filter.text;
  }
}

TEST_F(Scans, RedisSendsFewOfTheRowsForARareValue) {
  RedisServer server;
  create(30'000, "[]", server.url());
  const auto bytes_sent_for = [&](const Listing& listing) {
    const uint64_t before = std::stoull(server.info("total_net_output_bytes"));
    EXPECT_EQ(ask(listing.query()).total, expected(listing).size());
    return std::stoull(server.info("total_net_output_bytes")) - before;
  };
  const Listing rare{"tags = 'all' AND score = 150",
                     [](const Item& item) { return item.score == 150; }};
  EXPECT_LT(3 * bytes_sent_for(rare), bytes_sent_for({"tags = 'all'"}));

  // A facet that ignores the rare condition needs the other rows all the same.
  Query query = rare.query();
  query.facets = {{.field = "score", .limit = 1000, .exclude_own = true}};
  EXPECT_EQ(ask(query).facets.at(0).values.size(), 200U);
}

TEST_F(Scans, CountEachFacetUnderItsOwnFilterInOnePass) {
  create(0);
  for (int id = 0; id < 14; ++id) {
    put({id, id < 10 ? 0 : 1, id});
  }
  const Page page = ask({.filter = "group = 1 AND tags = 'odd'",
                         .facets = {{.field = "group", .exclude_own = true},
                                    {.field = "tags", .limit = 2, .exclude_own = true},
                                    {.field = "name"}}});
  std::string counts;
  for (const Facet& facet : page.facets) {
    for (const FacetValue& value : facet.values) {
      counts += fmt::format("{}={} ", value.value, value.count);
    }
  }
  EXPECT_EQ(counts, R"(0=5 1=2 "all"=4 "even"=2 "Item 4"=1 "Item 6"=1 )");
  EXPECT_EQ(page.total, 2U);
  EXPECT_EQ(stats().scans, 1U);
}

TEST_F(Scans, AroundARecordThatIsNoMatchIsAnErrorFromEverySource) {
  create(20, R"([{"by": ["group"], "sort": "-score"}])");
  put({1, 0, 1});
  for (const size_t max_result_sets : {0, 8, 8}) {
    options_.max_result_sets = max_result_sets;
    reconnect();
    for (const char* filter : {"group = 1", "group != 0"}) {
      for (const int id : {1, 1000}) {
        const Query query{.filter = filter, .sort = "-score", .around = id};
        EXPECT_TRUE(refuses([&] { ask(query); }, ErrorCode::unknown_record));
      }
    }
  }
}

}  // namespace
}  // namespace riffle::test
