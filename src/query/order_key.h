#pragma once

// An order key is a row's sort values and id, as bytes whose memcmp order is the sort's order.
// It has one part for each sort key, and no part is a prefix of another:
//
//   ascending    each byte of the value + 1, then 0x00
//   descending   0xFE minus each of those bytes
//   absent       0xFF, which is last in both directions

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/row.h"
#include "model/schema.h"

namespace riffle {

inline constexpr char kAbsentPart = '\xFF';

// Also orders the bounds of an InRange correctly among values.
void append_key_part(std::string& key, std::optional<std::string_view> value, bool descending);

void append_order_key(std::string& key, const Sort& sort, const Row& row);
std::string order_key(const Sort& sort, const Row& row);

// The same row's key under the sort that has every direction turned.
std::string reversed_order_key(std::string_view key);

// The value of each part. Nothing if `key` is not an order key of `sort`.
std::optional<std::vector<std::optional<std::string>>> split_order_key(const Sort& sort,
                                                                       std::string_view key);

// `key` must be an order key of `sort`.
std::string id_in_order_key(const Sort& sort, std::string_view key);

// The row's members in a view's sorted set: an ascending part for each `by` value, then the order
// key. None if a `by` field is absent, and one for each element if it is a list.
std::vector<std::string> view_members(const View& view, const Row& row);

}  // namespace riffle
