#include "remote/slice.h"

#include <algorithm>

#include "model/limits.h"
#include "query/order_key.h"

namespace riffle::remote {
namespace {

static_assert(kAboveAllKeys.size() > limits::kSortKeys);

void add_unless_empty(std::vector<MemberRange>& ranges, MemberRange range) {
  if (range.low < range.high) {
    ranges.push_back(std::move(range));
  }
}

}  // namespace

MemberRange Slice::prefixed_members() const {
  return {prefix + '\0', prefix + std::string(kAboveAllKeys)};
}

std::string_view Slice::order_key(std::string_view member, std::deque<std::string>& storage) const {
  member.remove_prefix(prefix.size());
  return backwards ? std::string_view(storage.emplace_back(reversed_order_key(member))) : member;
}

Slice::Halves Slice::split(std::string_view pivot, Side side) const {
  if (pivot.empty()) {
    return {{}, ranges};
  }
  if (pivot == kAboveAllKeys) {
    return {{ranges.rbegin(), ranges.rend()}, {}};
  }
  const std::string member = prefix + (backwards ? reversed_order_key(pivot) : std::string(pivot));
  const std::string cut = (side == Side::below) == backwards ? member : member + '\0';

  // Only a slice of present and then absent values has two ranges, and one of them has the pivot.
  const size_t split_range = ranges.size() > 1 && pivot.front() == kAbsentPart ? 1 : 0;
  Halves halves;
  for (size_t index = 0; index < ranges.size(); ++index) {
    const MemberRange& range = ranges[index];
    if (index == split_range) {
      add_unless_empty(backwards ? halves.above : halves.below,
                       {range.low, std::min(range.high, cut)});
      add_unless_empty(backwards ? halves.below : halves.above,
                       {std::max(range.low, cut), range.high});
    } else {
      (index < split_range ? halves.below : halves.above).push_back(range);
    }
  }
  std::ranges::reverse(halves.below);
  return halves;
}

}  // namespace riffle::remote
