#include "local/draft.h"

#include <optional>
#include <utility>

#include "local/facets.h"
#include "local/matching.h"
#include "local/paging.h"
#include "query/order_key.h"

namespace riffle::local {
namespace {

void add_facet(Draft& draft, const Matches& matches, const Schema& schema, const FacetPlan& facet) {
  const bool is_text = schema.field(facet.column).type == Type::text;
  const std::vector<FacetEntry> entries = count_facet(matches, facet.column, facet.limit, is_text);
  std::vector<ValueCount>& counts = draft.answer.facets.emplace_back();
  counts.reserve(entries.size());
  for (const FacetEntry& entry : entries) {
    counts.push_back({std::string(entry.value), entry.count, std::string(entry.sample_json)});
    if (is_text && entry.sample_json.empty()) {
      draft.missing_ids.emplace_back(entry.sample_id);
      draft.missing_json.push_back(&counts.back().sample);
    }
  }
}

// It gives no figures, which would tell of records that the caller may not see.
std::string describe_steps(const Plan& plan) {
  std::string steps = "match the columns, count the matches";
  if (plan.window.limit > 0) {
    steps += ", select the page by rank";
  }
  if (!plan.facets.empty()) {
    steps += ", count the facets' codes";
  }
  return steps;
}

}  // namespace

Draft draft_answer(const Matches& matches, const Schema& schema, const Plan& plan,
                   Deadline deadline) {
  Draft draft{read_page(matches, plan), {}, {}};
  draft.answer.source = "index";
  if (plan.explain) {
    draft.answer.steps = describe_steps(plan);
  }
  if (plan.window.kind == Window::Kind::around && !draft.answer.around_rank) {
    return draft;
  }
  for (Hit& hit : draft.answer.hits) {
    if (hit.json.empty()) {
      draft.missing_ids.push_back(id_in_order_key(plan.sort, hit.key));
      draft.missing_json.push_back(&hit.json);
    }
  }
  for (const FacetPlan& facet : plan.facets) {
    if (facet.filter) {
      add_facet(draft, find_matches(*matches.snapshot, *facet.filter, deadline), schema, facet);
    } else {
      add_facet(draft, matches, schema, facet);
    }
  }
  return draft;
}

}  // namespace riffle::local
