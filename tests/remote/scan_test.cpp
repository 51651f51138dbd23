#include "remote/fixture.h"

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

TEST_F(Scans, ThePrefilterHoldsBackNoMatch) {
  create(200);
  const auto named = [](const Item& item) { return item.id % 7 == 3; };
  const std::vector<Listing> listings{
      {"name = 'ITEM 3'", named},
      {"name STARTS WITH 'item 3'", named},
      {"name ENDS WITH '3'", named},
      {"name CONTAINS 'm 3'", named},
      {"name GLOB 'i*e? 3'", named},
      {"name > 'item 2' AND name < 'item 4'", named},
      {"tags ENDS WITH 'll'"},
      {"tags IN ('all', 'none')"},
      {"tags STARTS WITH 'o'", &Item::is_odd},
      {"name CONTAINS '3' OR tags = 'odd'",
       [&](const Item& item) { return named(item) || item.is_odd(); }},
      {"name CONTAINS '3' OR NOT tags = 'odd'",
       [&](const Item& item) { return named(item) || !item.is_odd(); }},
      {"group IN ()", [](const Item&) { return false; }},
  };
  for (const Listing& listing : listings) {
    SCOPED_TRACE(listing.filter);
    check(listing);
  }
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
        try {
          ask({.filter = filter, .sort = "-score", .around = id});
          ADD_FAILURE() << "it answered";
        } catch (const Error& error) {
          EXPECT_EQ(error.code(), ErrorCode::unknown_record);
        }
      }
    }
  }
}

}  // namespace
}  // namespace riffle::test
