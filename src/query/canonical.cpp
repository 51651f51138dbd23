#include "query/canonical.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace riffle {
namespace {

// Both are above every byte of a value or a bound.
constexpr char kEndOfText = '\xFE';
constexpr char kEndOfList = '\xFF';

void append_field(std::string& out, const Field& field) {
  out += field.name;
  out += kEndOfText;
  out += static_cast<char>('0' + static_cast<int>(field.type));
}

void append_identity(std::string& out, const Filter& filter, const Schema& schema) {
  const auto append_operands = [&](const std::vector<Filter>& operands) {
    for (const Filter& operand : operands) {
      append_identity(out, operand, schema);
    }
  };
  out += static_cast<char>('a' + filter.node.index());
  std::visit(Overloaded{
                 [&](const OneOf& one_of) {
                   append_field(out, schema.field(one_of.column));
                   for (const std::string& value : one_of.values) {
                     (out += value) += kEndOfText;
                   }
                 },
                 [&](const InRange& range) {
                   append_field(out, schema.field(range.column));
                   ((out += range.low) += kEndOfText) += range.high;
                 },
                 [&](const Like& like) {
                   append_field(out, schema.field(like.column));
                   out += like.glob.to_string();
                 },
                 [&](const auto& connective) { append_operands(connective.operands); },
             },
             filter.node);
  out += kEndOfList;
}

template <typename Connective>
bool is_empty_connective(const Filter& filter) {
  const auto* connective = std::get_if<Connective>(&filter.node);
  return connective != nullptr && connective->operands.empty();
}

// Each absorb makes `into` say what both conditions say, if one condition can.

// On a list, two ranges may be met by two different elements.
bool absorb(InRange& into, InRange& other, const Schema& schema) {
  if (schema.field(into.column).is_list) {
    return false;
  }
  if (other.low > into.low) {
    into.low = std::move(other.low);
  }
  if (other.high < into.high) {
    into.high = std::move(other.high);
  }
  return true;
}

bool absorb(OneOf& into, OneOf& other, const Schema& /*schema*/) {
  std::ranges::move(other.values, std::back_inserter(into.values));
  return true;
}

class Canonicalizer {
 public:
  explicit Canonicalizer(const Schema& schema) : schema_(schema) {}

  Filter operator()(AllOf& all) const { return connective<AllOf, AnyOf, InRange>(all.operands); }
  Filter operator()(AnyOf& any) const { return connective<AnyOf, AllOf, OneOf>(any.operands); }

  Filter operator()(Not& negation) const {
    Filter operand = std::visit(*this, negation.operands.front().node);
    if (auto* inner = std::get_if<Not>(&operand.node)) {
      return std::move(inner->operands.front());
    }
    if (is_empty_connective<AllOf>(operand)) {
      return {AnyOf{}};
    }
    if (is_empty_connective<AnyOf>(operand)) {
      return {AllOf{}};
    }
    return negated(std::move(operand));
  }

  Filter operator()(OneOf& one_of) const {
    std::vector<std::string>& values = one_of.values;
    if (values.empty()) {
      return {AnyOf{}};
    }
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return {std::move(one_of)};
  }

  Filter operator()(InRange& range) const {
    if (range.low >= range.high) {
      return {AnyOf{}};
    }
    return {std::move(range)};
  }

  Filter operator()(Like& like) const {
    if (const auto exact = like.glob.as_exact()) {
      return {OneOf{like.column, {std::string(*exact)}}};
    }
    if (const auto prefix = like.glob.as_prefix()) {
      return {starting_with(like.column, *prefix)};
    }
    return {std::move(like)};
  }

 private:
  template <typename Self, typename Dual, typename Mergeable>
  Filter connective(std::vector<Filter>& operands) const {
    std::vector<Filter> flat;
    for (Filter& raw : operands) {
      Filter operand = std::visit(*this, raw.node);
      if (auto* same = std::get_if<Self>(&operand.node)) {
        std::ranges::move(same->operands, std::back_inserter(flat));
      } else {
        flat.push_back(std::move(operand));
      }
    }
    flat = merged<Mergeable>(std::move(flat));
    if (std::ranges::any_of(flat, is_empty_connective<Dual>)) {
      return {Dual{}};
    }
    if (flat.size() > 1) {
      flat = ordered_and_distinct(std::move(flat));
    }
    if (flat.size() == 1) {
      return std::move(flat.front());
    }
    return {Self{std::move(flat)}};
  }

  template <typename Condition>
  std::vector<Filter> merged(std::vector<Filter> operands) const {
    std::vector<Filter> result;
    std::map<Column, Condition> by_column;
    for (Filter& operand : operands) {
      if (auto* condition = std::get_if<Condition>(&operand.node)) {
        const auto earlier = by_column.find(condition->column);
        if (earlier == by_column.end()) {
          const Column column = condition->column;
          by_column.emplace(column, std::move(*condition));
          continue;
        }
        if (absorb(earlier->second, *condition, schema_)) {
          continue;
        }
      }
      result.push_back(std::move(operand));
    }
    for (auto& [column, condition] : by_column) {
      result.push_back((*this)(condition));
    }
    return result;
  }

  std::vector<Filter> ordered_and_distinct(std::vector<Filter> operands) const {
    std::map<std::string, Filter*> by_identity;
    for (Filter& operand : operands) {
      std::string identity;
      append_identity(identity, operand, schema_);
      by_identity.emplace(std::move(identity), &operand);
    }
    std::vector<Filter> result;
    result.reserve(by_identity.size());
    for (const auto& [identity, operand] : by_identity) {
      result.push_back(std::move(*operand));
    }
    return result;
  }

  const Schema& schema_;
};

}  // namespace

Filter canonical(Filter filter, const Schema& schema) {
  return std::visit(Canonicalizer(schema), filter.node);
}

std::string identity(const Filter& canonical_filter, const Sort& sort, const Schema& schema) {
  std::string out;
  append_identity(out, canonical_filter, schema);
  for (const SortKey& key : sort) {
    append_field(out, schema.field(key.column));
    out += key.descending ? '-' : '+';
  }
  return out;
}

}  // namespace riffle
