#include "query/binder.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "model/limits.h"
#include "model/text.h"
#include "query/canonical.h"
#include "query/cursor.h"
#include "query/filter_parser.h"
#include "query/order_key.h"

namespace riffle {
namespace {

constexpr uint64_t kLargestOffset = std::numeric_limits<int64_t>::max();

[[noreturn]] void refuse_request(const std::string& cause) {
  throw Error(ErrorCode::invalid_request, cause);
}

void require_within(uint64_t count, uint64_t limit, std::string_view what) {
  if (count <= limit) {
    return;
  }
  throw Error(ErrorCode::limit_exceeded,
              fmt::format("{} is {}, over the limit of {}", what, count, limit));
}

bool is_only_about(const Filter& filter, Column column) {
  return std::visit(
      [column](const auto& node) {
        if constexpr (requires { node.column; }) {
          return node.column == column;
        } else {
          return std::all_of(node.operands.begin(), node.operands.end(),
                             [column](const Filter& part) { return is_only_about(part, column); });
        }
      },
      filter.node);
}

Filter restricted(Filter filter, const Filter& restriction, const Schema& schema) {
  const auto* conditions = std::get_if<AllOf>(&restriction.node);
  if (conditions != nullptr && conditions->operands.empty()) {
    return canonical(std::move(filter), schema);
  }
  return canonical({AllOf{{std::move(filter), restriction}}}, schema);
}

FacetPlan bind_facet(const FacetRequest& request, const Filter& filter, const Filter& restriction,
                     const Schema& schema) {
  const std::optional<Column> column = schema.find(request.field);
  if (!column) {
    refuse_request("cannot facet: " + schema.unknown_field(request.field));
  }
  require_within(request.limit, limits::kFacetValues, "a facet's limit");
  FacetPlan facet{*column, request.limit, std::nullopt};
  if (!request.exclude_own) {
    return facet;
  }

  const std::vector<const Filter*> conditions = conjuncts(filter);
  AllOf others;
  for (const Filter* condition : conditions) {
    if (!is_only_about(*condition, *column)) {
      others.operands.push_back(*condition);
    }
  }
  if (others.operands.size() < conditions.size()) {
    facet.filter = restricted({std::move(others)}, restriction, schema);
  }
  return facet;
}

std::chrono::nanoseconds bind_staleness(double seconds) {
  constexpr double kCentury = 100 * 365 * 86'400.0;
  if (!(seconds >= 0)) {
    refuse_request("\"max_staleness\" must be a number of seconds from 0");
  }
  return std::chrono::nanoseconds(static_cast<int64_t>(std::min(seconds, kCentury) * 1e9));
}

std::string bind_text(std::string_view what, std::string_view text, Column column,
                      const Schema& schema) {
  const Type type = schema.field(column).type;
  std::string value;
  if (!is_utf8(text) || !append_value(value, type, {JsonKind::string, text}, schema.time_zone())) {
    refuse_request(fmt::format("{} must be {}, not {}", what, expected_form(type), excerpt(text)));
  }
  return value;
}

}  // namespace

Window bind_window(const Query& query) {
  require_within(query.limit, limits::kPageItems, "\"limit\"");
  const bool given[] = {query.page.has_value(), query.offset.has_value(), query.after.has_value(),
                        query.before.has_value(), query.around.has_value()};
  if (std::ranges::count(given, true) > 1) {
    refuse_request(
        "give at most one of \"page\", \"offset\", \"after\", \"before\" and \"around\"");
  }
  if (query.after) {
    return {Window::Kind::after, 0, query.limit, *query.after};
  }
  if (query.before) {
    return {Window::Kind::before, 0, query.limit, *query.before};
  }
  if (query.around) {
    return {Window::Kind::around, 0, query.limit, query.around->text()};
  }

  if (query.page == 0U) {
    refuse_request("\"page\" counts from 1");
  }
  uint64_t offset = query.offset.value_or(0);
  if (query.page && __builtin_mul_overflow(*query.page - 1, query.limit, &offset)) {
    offset = kLargestOffset;
  }
  return {Window::Kind::offset, std::min(offset, kLargestOffset), query.limit, ""};
}

std::string bind_id(const Id& id, const Schema& schema) {
  return bind_text("the id", id.text(), kIdColumn, schema);
}

std::string bind_source_version(std::string_view text, const Schema& schema) {
  if (!schema.version()) {
    refuse_request("a version was given, but the schema has no \"version\"");
  }
  return bind_text("the version", text, *schema.version(), schema);
}

Plan bind_query(const Query& query, const Schema& schema, std::string_view scope,
                const Filter& restriction) {
  Plan plan;
  plan.window = bind_window(query);
  Filter filter = parse_filter(query.filter, query.params, schema);
  plan.sort = schema.parse_sort(query.sort, ErrorCode::invalid_request);
  plan.max_staleness = bind_staleness(query.max_staleness);
  plan.explain = query.explain;
  if (query.fields) {
    require_within(query.fields->size(), limits::kProjectedFields, "the number of \"fields\"");
  }

  require_within(query.facets.size(), limits::kFacets, "the number of facets");
  for (const FacetRequest& request : query.facets) {
    FacetPlan facet = bind_facet(request, filter, restriction, schema);
    if (std::ranges::count(plan.facets, facet.column, &FacetPlan::column) != 0) {
      refuse_request(fmt::format("the facet {} is asked for twice", excerpt(request.field)));
    }
    plan.facets.push_back(std::move(facet));
  }
  plan.filter = restricted(std::move(filter), restriction, schema);
  plan.identity = identity(plan.filter, plan.sort, schema);

  Window& window = plan.window;
  if (window.kind == Window::Kind::around) {
    window.pivot = bind_id(*query.around, schema);
  } else if (window.kind != Window::Kind::offset) {
    window.pivot = Cursors(scope, plan.identity).decode(window.pivot);
    if (!split_order_key(plan.sort, window.pivot)) {
      Cursors::refuse();
    }
  } else if (window.offset > schema.max_offset().value_or(kLargestOffset)) {
    throw Error(ErrorCode::limit_exceeded,
                fmt::format("the offset {} is over this collection's max_offset of {}; go deeper "
                            "with cursors, by passing a page's end_cursor as \"after\"",
                            window.offset, *schema.max_offset()));
  }
  return plan;
}

}  // namespace riffle
