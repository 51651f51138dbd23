#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace riffle::remote {

// Greater than every order key: only absent parts are 0xFF, and the id is never absent.
inline constexpr std::string_view kAboveAllKeys = "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";

// The members of a sorted set with low <= member < high.
struct MemberRange {
  std::string low;
  std::string high;

  // The same, as Redis's commands by lexicographical order take it.
  std::string min() const { return '[' + low; }
  std::string max() const { return '(' + high; }
};

// A query's matches, as they lie in one sorted set of each shard. Every set starts with one member
// that is in no slice, and has all its scores 0.
struct Slice {
  enum class Kind : uint8_t { view, result_set };

  // Which side of a split its pivot belongs to.
  enum class Side : uint8_t { below, above };

  // Each starts at the pivot and leads away from it.
  struct Halves {
    std::vector<MemberRange> below;
    std::vector<MemberRange> above;
  };

  Kind kind = Kind::view;
  std::vector<std::string> keys;    // By shard.
  std::string prefix;               // What precedes the order key in each member.
  std::vector<MemberRange> ranges;  // In the query's order.
  bool backwards = false;           // The set holds each range in the opposite order.
  bool fills_set = false;  // There is one range, read forwards, of all members but the first.

  // All the members that start with the prefix.
  MemberRange prefixed_members() const;

  // The query's order key for a member. `storage` may come to hold it.
  std::string_view order_key(std::string_view member, std::deque<std::string>& storage) const;

  // `pivot` is one of the query's order keys, or "", or kAboveAllKeys.
  Halves split(std::string_view pivot, Side side) const;
};

}  // namespace riffle::remote
