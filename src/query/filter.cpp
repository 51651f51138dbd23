#include "query/filter.h"

#include <algorithm>

namespace riffle {
namespace {

template <typename Predicate>
bool any_value(const Cell& cell, const Predicate& meets) {
  for (const std::string_view value : cell) {
    if (meets(value)) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool matches(const Filter& filter, const Row& row) {
  const auto holds = [&row](const Filter& operand) { return matches(operand, row); };
  return std::visit(
      Overloaded{
          [&](const AllOf& all) { return std::ranges::all_of(all.operands, holds); },
          [&](const AnyOf& any) { return std::ranges::any_of(any.operands, holds); },
          [&](const Not& negation) { return !holds(negation.operands.front()); },
          [&](const OneOf& one_of) {
            return any_value(row[one_of.column], [&](std::string_view value) {
              return std::binary_search(one_of.values.begin(), one_of.values.end(), value);
            });
          },
          [&](const InRange& range) {
            return any_value(row[range.column], [&](std::string_view value) {
              return range.low <= value && value < range.high;
            });
          },
          [&](const Like& like) {
            return any_value(row[like.column],
                             [&](std::string_view value) { return like.glob.matches(value); });
          },
      },
      filter.node);
}

std::vector<const Filter*> conjuncts(const Filter& filter) {
  const auto* all = std::get_if<AllOf>(&filter.node);
  if (all == nullptr) {
    return {&filter};
  }
  std::vector<const Filter*> found;
  for (const Filter& operand : all->operands) {
    const std::vector<const Filter*> nested = conjuncts(operand);
    found.insert(found.end(), nested.begin(), nested.end());
  }
  return found;
}

Filter negated(Filter filter) {
  Not negation;
  negation.operands.push_back(std::move(filter));
  return {std::move(negation)};
}

InRange starting_with(Column column, std::string_view prefix) {
  return {column, std::string(prefix), std::string(prefix).append(kAboveAllValues)};
}

}  // namespace riffle
