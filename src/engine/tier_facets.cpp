#include "engine/tier_facets.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include "query/facet_order.h"

namespace riffle::engine {
namespace {

struct Sum : ValueCount {
  bool is_only_archived = false;  // So its sample is still an id.
};

std::vector<Sum> summed(std::vector<ValueCount> hot, std::vector<ValueCount> cold) {
  std::vector<Sum> sums;
  sums.reserve(hot.size() + cold.size());  // The map points into it.
  boost::unordered_flat_map<std::string_view, ValueCount*> by_value;
  for (ValueCount& counted : hot) {
    ValueCount& kept = sums.emplace_back(Sum{std::move(counted)});
    by_value[kept.value] = &kept;
  }
  for (ValueCount& counted : cold) {
    if (const auto found = by_value.find(counted.value); found != by_value.end()) {
      found->second->count += counted.count;
    } else {
      sums.push_back({std::move(counted), true});
    }
  }
  return sums;
}

}  // namespace

void add_archived_counts(std::vector<std::vector<ValueCount>>& facets, const Plan& plan,
                         archive::Run& archived) {
  for (size_t index = 0; index < plan.facets.size(); ++index) {
    const FacetPlan& facet = plan.facets[index];
    std::vector<Sum> sums = summed(std::move(facets[index]), archived.count_values(facet));
    keep_most_frequent(sums, facet.limit);

    const bool is_text = archived.snapshot().schema().field(facet.column).type == Type::text;
    std::vector<std::string> ids;
    for (const Sum& sum : sums) {
      if (is_text && sum.is_only_archived) {
        ids.push_back(sum.sample);
      }
    }
    std::vector<std::string> samples = archived.records(ids);
    facets[index].clear();
    for (auto sample = samples.begin(); Sum & sum : sums) {
      if (is_text && sum.is_only_archived) {
        sum.sample = std::move(*sample++);
      }
      facets[index].push_back(std::move(sum));
    }
  }
}

}  // namespace riffle::engine
