#include "remote/match_page.h"

#include <algorithm>

#include "query/order_key.h"
#include "remote/snapshot.h"

namespace riffle::remote {
namespace {

// As Window::ranks takes it. Nothing if the `around` record is no match.
std::optional<uint64_t> rank_of_pivot(const std::vector<Match>& entries, const Plan& plan) {
  const Window& window = plan.window;
  if (window.kind == Window::Kind::offset) {
    return 0;
  }
  std::string_view pivot = window.pivot;
  if (window.kind == Window::Kind::around) {
    const auto found = std::ranges::find_if(entries, [&](const Match& match) {
      return id_in_order_key(plan.sort, match.key) == window.pivot;
    });
    if (found == entries.end()) {
      return std::nullopt;
    }
    pivot = found->key;
  }
  const bool counts_itself = window.kind == Window::Kind::after;
  return std::ranges::count_if(entries, [&](const Match& match) {
    return counts_itself ? match.key <= pivot : match.key < pivot;
  });
}

std::vector<std::string_view> select_keys(std::vector<Match>& entries, RankRange ranks) {
  if (ranks.size() == 0) {
    return {};
  }
  const auto begin = entries.begin() + static_cast<ptrdiff_t>(ranks.begin);
  const auto end = entries.begin() + static_cast<ptrdiff_t>(ranks.end);
  if (ranks.begin > 0) {
    std::ranges::nth_element(entries, begin, {}, &Match::key);
  }
  std::ranges::partial_sort(begin, end, entries.end(), {}, &Match::key);
  std::vector<std::string_view> keys(ranks.size());
  std::ranges::transform(begin, end, keys.begin(), &Match::key);
  return keys;
}

}  // namespace

Answer page_of_matches(Matches& found, const Plan& plan, const store::Store& store,
                       redis::Call& call) {
  Answer answer;
  answer.total = found.entries.size();
  const std::optional<uint64_t> pivot_rank = rank_of_pivot(found.entries, plan);
  if (!pivot_rank) {
    return answer;
  }
  if (plan.window.kind == Window::Kind::around) {
    answer.around_rank = pivot_rank;
  }
  answer.ranks = plan.window.ranks(answer.total, *pivot_rank);

  // The samples of text facets are fetched along with the page.
  std::vector<std::string_view> keys = select_keys(found.entries, answer.ranks);
  std::vector<ValueCount*> sampled;
  answer.facets.resize(plan.facets.size());
  for (size_t index = 0; index < plan.facets.size(); ++index) {
    const bool is_text = store.schema().field(plan.facets[index].column).type == Type::text;
    std::vector<ValueCount>& values = answer.facets[index];
    values.reserve(found.facets[index].size());
    for (const FacetCount& counted : found.facets[index]) {
      values.push_back({std::string(counted.value), counted.count, {}});
      if (is_text) {
        keys.push_back(counted.sample_key);
        sampled.push_back(&values.back());
      }
    }
  }
  answer.hits = fetch_hits(store, plan.sort, keys, found.positions, call);
  for (size_t index = 0; index < sampled.size(); ++index) {
    sampled[index]->sample = std::move(answer.hits[answer.ranks.size() + index].json);
  }
  answer.hits.resize(answer.ranks.size());
  return answer;
}

}  // namespace riffle::remote
