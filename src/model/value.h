#pragma once

// A value of any type is a byte string whose memcmp order is the type's order: folded UTF-8 for
// text, UTF-8 for a keyword, and at most 10 bytes below 0x80 for the others. So nothing past this
// file dispatches on type, and the bytes above kMaxValueByte are free to delimit values unescaped.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/json.h"
#include "model/timestamp.h"

namespace riffle {

enum class Type : uint8_t { text, keyword, integer, real, boolean, timestamp };

inline constexpr unsigned char kMaxValueByte = 0xF4;

// Greater than every value.
inline constexpr std::string_view kAboveAllValues = "\xF5";

inline bool is_string(Type type) {
  return type == Type::text || type == Type::keyword;
}

// The type's name in a schema.
std::string_view to_string(Type type);

// For messages: what a value of the type looks like.
std::string_view expected_form(Type type);

// A plain value as a record, a filter or a param spells it.
struct Scalar {
  JsonKind kind;
  std::string_view text;
};

// Appends `scalar` as a value of `type`. Returns false, appending nothing, if it is not one.
bool append_value(std::string& out, Type type, Scalar scalar, const TimeZone& zone);

// Text comes out folded, and a timestamp in UTC.
std::string value_to_json(Type type, std::string_view value);

// Timestamps are integers too: microseconds since 1970.
void append_integer(std::string& out, int64_t number);
int64_t decode_integer(std::string_view value);

std::optional<int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);  // Finite.
std::optional<bool> parse_boolean(std::string_view text);

}  // namespace riffle
