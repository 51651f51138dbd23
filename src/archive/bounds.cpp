#include "archive/bounds.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <string>

namespace riffle::archive {
namespace {

// The greatest values that archived records can have in the two columns that tiers bound.
class Ceilings {
 public:
  Ceilings(const Schema& schema, std::span<const Tier> tiers) : schema_(schema) {
    int64_t newest = std::numeric_limits<int64_t>::min();
    int64_t highest_id = newest;
    for (const Tier& tier : tiers) {
      if (tier.count == 0) {
        continue;
      }
      newest = std::max(newest, tier.newest);
      highest_id = std::max(highest_id, tier.highest_id);
    }
    append_integer(time_, newest);
    append_integer(id_, highest_id);
  }

  // Whether the filter can come out as `truth` for an archived record.
  bool allow(const Filter& filter, bool truth) const {
    const auto allows = [&](const Filter& operand) { return allow(operand, truth); };
    const auto allow_operands = [&](const std::vector<Filter>& operands, bool needs_all) {
      return needs_all ? std::ranges::all_of(operands, allows)
                       : std::ranges::any_of(operands, allows);
    };
    return std::visit(
        Overloaded{
            [&](const AllOf& all) { return allow_operands(all.operands, truth); },
            [&](const AnyOf& any) { return allow_operands(any.operands, !truth); },
            [&](const Not& complement) { return allow(complement.operands.front(), !truth); },
            [&](const OneOf& test) {
              const std::string* ceiling = of(test.column);
              return ceiling == nullptr || !truth || test.values.front() <= *ceiling;
            },
            [&](const InRange& test) {
              const std::string* ceiling = of(test.column);
              if (ceiling == nullptr) {
                return true;
              }
              return truth ? test.low <= *ceiling : !test.low.empty() || test.high <= *ceiling;
            },
            [](const Like& /*test*/) { return true; }},
        filter.node);
  }

 private:
  const std::string* of(Column column) const {
    if (column == schema_.archive()->column) {
      return &time_;
    }
    return column == kIdColumn && schema_.field(column).type == Type::integer ? &id_ : nullptr;
  }

  const Schema& schema_;
  std::string time_;
  std::string id_;
};

}  // namespace

uint64_t count_archived(std::span<const Tier> tiers) {
  uint64_t count = 0;
  for (const Tier& tier : tiers) {
    count += tier.count;
  }
  return count;
}

bool may_match(const Filter& filter, const Schema& schema, std::span<const Tier> tiers) {
  return count_archived(tiers) > 0 && Ceilings(schema, tiers).allow(filter, true);
}

}  // namespace riffle::archive
