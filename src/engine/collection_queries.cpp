// The members of Collection that read records.

#include <algorithm>

#include "engine/collection_state.h"
#include "engine/editor.h"
#include "engine/exporter.h"
#include "engine/restriction.h"
#include "model/record_edit.h"
#include "model/row_packer.h"
#include "model/text.h"
#include "query/binder.h"
#include "query/paging.h"
#include "riffle/collection.h"

namespace riffle {
namespace {

std::vector<Facet> present_facets(const Plan& plan, const Answer& answer, const Schema& schema) {
  std::vector<Facet> facets;
  std::optional<RowPacker> packer;
  for (size_t i = 0; i < plan.facets.size(); ++i) {
    const Column column = plan.facets[i].column;
    const Field& field = schema.field(column);
    if (field.type == Type::text && !packer) {
      packer.emplace(schema);
    }
    Facet& facet = facets.emplace_back(Facet{field.name, {}});
    facet.values.reserve(answer.facets[i].size());
    for (const ValueCount& count : answer.facets[i]) {
      facet.values.push_back({field.type == Type::text ? to_json_string(packer->spelling(
                                                             count.sample, column, count.value))
                                                       : value_to_json(field.type, count.value),
                              count.count});
    }
  }
  return facets;
}

Page present(const Query& query, const Plan& plan, Answer answer, const Schema& schema,
             std::string_view name) {
  if (query.around && !answer.around_rank) {
    throw Error(ErrorCode::unknown_record, "no match has the id " + excerpt(query.around->text()));
  }
  Page page = make_page(plan.window, answer.total, answer.ranks, std::move(answer.hits),
                        Cursors(name, plan.identity));
  if (query.fields) {
    project_all(page.items, *query.fields);
  }
  if (query.around) {
    page.position = *answer.around_rank + 1;
  }
  page.facets = present_facets(plan, answer, schema);
  page.source = std::move(answer.source);
  if (query.explain) {
    page.explain = {"", page.source, std::move(answer.steps)};
  }
  return page;
}

}  // namespace

Page Collection::query(const Query& query) const {
  redis::Call call = state_->catalog().begin_call();
  return state_->with_backend(call, [&](engine::Backend& backend) {
    const engine::Restriction restriction(restrictions_, backend.schema());
    const Plan plan = bind_query(query, backend.schema(), name(), restriction.filter());
    bool is_local = false;
    Page page =
        present(query, plan, backend.answer(plan, call, is_local), backend.schema(), name());
    if (page.explain) {
      page.explain->engine = is_local ? "local" : "redis";
      page.explain->round_trips = call.round_trips;
      page.explain->time = redis::Clock::now() - call.began;
      // The steps, the round trips and whether a cache was current tell of other records.
      if (restriction.restricts()) {
        page.explain = {page.explain->engine, "withheld", "withheld", 0, page.explain->time};
      }
    }
    return page;
  });
}

Export Collection::export_records(const Query& query) const {
  auto exporter = std::make_shared<engine::Exporter>(state_, query, restrictions_);
  return Export([exporter] { return exporter->next(); });
}

std::optional<Record> Collection::get(const Id& id) const {
  redis::Call call = state_->catalog().begin_call();
  return state_->with_backend(call, [&](engine::Backend& backend) -> std::optional<Record> {
    engine::Restriction restriction(restrictions_, backend.schema());
    const std::string value = bind_id(id, backend.schema());
    const std::optional<std::string> stored =
        std::move(backend.fetch({&value, 1}, restriction.filter(), call).front());
    if (!stored) {
      return std::nullopt;
    }
    const auto record = store::StoredRecord::decode(*stored);
    if (!restriction.admits(record.json, record.created)) {
      return std::nullopt;
    }
    return engine::to_record(backend.schema(), value, record.json, record.version);
  });
}

void Collection::keep_warm(const Query& query) const {
  redis::Call call = state_->catalog().begin_call();
  state_->with_backend(call, [&](engine::Backend& backend) {
    const engine::Restriction restriction(restrictions_, backend.schema());
    backend.remote->keep_warm(bind_query(query, backend.schema(), name(), restriction.filter()),
                              call);
  });
  state_->remember_warm(query, restrictions_);
}

}  // namespace riffle
