#include "remote/views.h"

#include <algorithm>

#include "query/order_key.h"

namespace riffle::remote {
namespace {

using Conditions = std::vector<const Filter*>;

// Removes a condition `column = value`, and returns the value.
const std::string* take_equality(Conditions& conditions, Column column) {
  for (auto condition = conditions.begin(); condition != conditions.end(); ++condition) {
    const auto* one_of = std::get_if<OneOf>(&(*condition)->node);
    if (one_of != nullptr && one_of->column == column && one_of->values.size() == 1) {
      conditions.erase(condition);
      return &one_of->values.front();
    }
  }
  return nullptr;
}

std::optional<InRange> take_range(Conditions& conditions, Column column) {
  for (auto condition = conditions.begin(); condition != conditions.end(); ++condition) {
    const auto* range = std::get_if<InRange>(&(*condition)->node);
    if (range != nullptr && range->column == column) {
      conditions.erase(condition);
      return *range;
    }
  }
  if (const std::string* value = take_equality(conditions, column)) {
    return InRange{column, *value, *value + '\0'};
  }
  return std::nullopt;
}

MemberRange members_between(const std::string& prefix, const InRange& values, bool descending) {
  MemberRange members{prefix, prefix};
  append_key_part(members.low, descending ? values.high : values.low, descending);
  append_key_part(members.high, descending ? values.low : values.high, descending);
  if (descending) {
    members.low += kAboveAllKeys;
    members.high += kAboveAllKeys;
  }
  return members;
}

// The part of a view that some of the conditions select. Those are removed.
std::optional<Slice> slice_of_view(const View& view, Conditions& conditions) {
  Slice slice;
  for (const Column column : view.by) {
    const std::string* value = take_equality(conditions, column);
    if (value == nullptr) {
      return std::nullopt;
    }
    append_key_part(slice.prefix, *value, false);
  }
  const SortKey first = view.sort.front();
  const std::optional<InRange> values = take_range(conditions, first.column);
  slice.ranges = {values ? members_between(slice.prefix, *values, first.descending)
                         : slice.prefixed_members()};
  slice.fills_set = view.by.empty() && !values;
  return slice;
}

// Absent values come last in both directions, so a longer sort's opposite is not its reverse.
bool is_reverse_of(const Sort& sort, const Sort& other) {
  return sort.size() <= 2 && std::ranges::equal(sort, other, [](SortKey left, SortKey right) {
           return left.column == right.column && left.descending != right.descending;
         });
}

void turn_around(Slice& slice) {
  slice.backwards = true;
  slice.fills_set = false;
  const MemberRange all = slice.ranges.front();
  const std::string first_absent = slice.prefix + kAbsentPart;
  if (first_absent < all.high) {
    slice.ranges = {{all.low, first_absent}, {first_absent, all.high}};
  }
}

void name_keys(Slice& slice, const store::Store& store, size_t view) {
  slice.keys.reserve(store.shards());
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    slice.keys.push_back(store.keys().view(shard, store.generation(), view));
  }
}

}  // namespace

std::optional<Slice> answering_view(const Plan& plan, const store::Store& store) {
  const std::vector<View>& views = store.schema().views();
  for (size_t index = 0; index < views.size(); ++index) {
    const bool backwards = is_reverse_of(views[index].sort, plan.sort);
    if (!backwards && views[index].sort != plan.sort) {
      continue;
    }
    Conditions conditions = conjuncts(plan.filter);
    std::optional<Slice> slice = slice_of_view(views[index], conditions);
    if (slice && conditions.empty()) {
      if (backwards) {
        turn_around(*slice);
      }
      name_keys(*slice, store, index);
      return slice;
    }
  }
  return std::nullopt;
}

std::vector<NarrowingView> narrowing_views(const Filter& filter, const store::Store& store) {
  std::vector<NarrowingView> narrowing;
  const std::vector<View>& views = store.schema().views();
  for (size_t index = 0; index < views.size(); ++index) {
    Conditions conditions = conjuncts(filter);
    std::optional<Slice> slice = slice_of_view(views[index], conditions);
    if (slice && !slice->fills_set) {
      name_keys(*slice, store, index);
      narrowing.push_back({&views[index], std::move(*slice)});
    }
  }
  return narrowing;
}

}  // namespace riffle::remote
