#include "remote/prefilter.h"

#include <algorithm>
#include <iterator>

#include "model/row.h"

namespace riffle::remote {
namespace {

using store::Prefilter;
using Needles = Prefilter::value_type;

// Each needle is a pass over the rows, so past these it is quicker to send them all. The scan
// chooses among the groups.
constexpr size_t kMaxNeedles = 4;
constexpr size_t kMaxGroups = 6;

std::string at_value_start(std::string_view text) {
  return kValueStart + std::string(text);
}

// A guess at how few rows pass: long needles are rare, and few needles are rarer.
double selectivity(const Needles& needles) {
  double chance = 0;
  for (const std::string& needle : needles) {
    chance += 1.0 / static_cast<double>(needle.size() * needle.size());
  }
  return -chance;
}

class PrefilterBuilder {
 public:
  explicit PrefilterBuilder(const Schema& schema) : schema_(schema) {}

  Prefilter of(const Filter& filter) const {
    Prefilter groups = std::visit(*this, filter.node);
    std::ranges::stable_sort(groups, std::greater(), selectivity);
    groups.resize(std::min(groups.size(), kMaxGroups));
    return groups;
  }

  Prefilter operator()(const AllOf& all) const {
    Prefilter groups;
    for (const Filter& operand : all.operands) {
      std::ranges::move(of(operand), std::back_inserter(groups));
    }
    return groups;
  }

  Prefilter operator()(const AnyOf& any) const {
    Needles needles;
    for (const Filter& operand : any.operands) {
      const Prefilter groups = of(operand);
      if (groups.empty()) {
        return {};
      }
      needles.insert(needles.end(), groups.front().begin(), groups.front().end());
    }
    return any_of(std::move(needles));
  }

  Prefilter operator()(const Not& /*complement*/) const { return {}; }

  Prefilter operator()(const OneOf& condition) const {
    Needles needles;
    for (const std::string& value : condition.values) {
      needles.push_back(at_value_start(at_value_end(value, condition.column)));
    }
    return any_of(std::move(needles));
  }

  // Whatever lies between two bounds starts as they both do.
  Prefilter operator()(const InRange& range) const {
    const std::string shared(range.low.begin(), std::ranges::mismatch(range.low, range.high).in1);
    return shared.empty() ? Prefilter{} : Prefilter{Needles{at_value_start(shared)}};
  }

  Prefilter operator()(const Like& like) const {
    Prefilter groups;
    for (const std::string_view literal : like.glob.literals()) {
      groups.push_back({std::string(literal)});
    }
    if (!like.glob.suffix().empty()) {
      groups.back() = {at_value_end(like.glob.suffix(), like.column)};
    }
    if (!like.glob.prefix().empty()) {
      groups.front() = {at_value_start(like.glob.prefix())};
    }
    return groups;
  }

 private:
  static Prefilter any_of(Needles needles) {
    std::ranges::sort(needles);
    needles.erase(std::unique(needles.begin(), needles.end()), needles.end());
    return needles.size() > kMaxNeedles ? Prefilter{} : Prefilter{std::move(needles)};
  }

  std::string at_value_end(std::string_view text, Column column) const {
    return schema_.field(column).is_list ? std::string(text) : std::string(text) + kColumnEnd;
  }

  const Schema& schema_;
};

}  // namespace

Prefilter prefilter_for(const Plan& plan, const Schema& schema) {
  AnyOf counted;
  for (const FacetPlan& facet : plan.facets) {
    if (facet.filter) {
      counted.operands.push_back(*facet.filter);
    }
  }
  if (counted.operands.empty()) {
    return PrefilterBuilder(schema).of(plan.filter);
  }
  counted.operands.push_back(plan.filter);
  return PrefilterBuilder(schema)(counted);
}

}  // namespace riffle::remote
