#include "model/members.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.h"
#include "model/value.h"

namespace riffle {

Members::Members(const Json& object, std::string_view what,
                 std::initializer_list<std::string_view> known, ErrorCode code)
    : object_(object), code_(code) {
  if (object.kind != JsonKind::object) {
    throw Error(code, fmt::format("{} must be a JSON object, not {}", what, describe(object)));
  }
  for (const Json& member : object.children) {
    if (std::ranges::find(known, member.key) == known.end()) {
      throw Error(code, fmt::format("{} has no member {}{}", what, excerpt(member.key),
                                    suggestion(member.key, known)));
    }
  }
}

const Json* Members::any(std::string_view name) const {
  const Json* member = object_.find(name);
  return member != nullptr && member->kind != JsonKind::null ? member : nullptr;
}

std::optional<std::string_view> Members::string(std::string_view name) const {
  const Json* member = typed(name, JsonKind::string, "a string");
  return member != nullptr ? std::optional(member->text) : std::nullopt;
}

std::optional<uint64_t> Members::count(std::string_view name) const {
  const Json* member = any(name);
  if (member == nullptr) {
    return std::nullopt;
  }
  const std::optional<int64_t> count = parse_integer(member->text);
  if (!count || *count < 0) {
    refuse(*member, "a whole number from 0");
  }
  return *count;
}

std::optional<double> Members::number(std::string_view name) const {
  const Json* member = any(name);
  if (member == nullptr) {
    return std::nullopt;
  }
  const std::optional<double> number = parse_real(member->text);
  if (!number) {
    refuse(*member, "a number");
  }
  return number;
}

std::optional<bool> Members::boolean(std::string_view name) const {
  const Json* member = typed(name, JsonKind::boolean, "true or false");
  return member != nullptr ? std::optional(member->text == "true") : std::nullopt;
}

std::optional<std::vector<std::string>> Members::strings(std::string_view name) const {
  const Json* member = typed(name, JsonKind::array, "an array of strings");
  if (member == nullptr) {
    return std::nullopt;
  }
  std::vector<std::string> strings;
  for (const Json& element : member->children) {
    if (element.kind != JsonKind::string) {
      refuse(*member, "an array of strings");
    }
    strings.emplace_back(element.text);
  }
  return strings;
}

std::span<const Json> Members::array(std::string_view name) const {
  const Json* member = typed(name, JsonKind::array, "an array");
  return member != nullptr ? member->children : std::span<const Json>();
}

std::span<const Json> Members::object(std::string_view name) const {
  const Json* member = typed(name, JsonKind::object, "an object");
  return member != nullptr ? member->children : std::span<const Json>();
}

void Members::refuse(const Json& member, std::string_view expected) const {
  throw Error(
      code_, fmt::format("{} must be {}, not {}", excerpt(member.key), expected, describe(member)));
}

const Json* Members::typed(std::string_view name, JsonKind kind, std::string_view expected) const {
  const Json* member = any(name);
  if (member != nullptr && member->kind != kind) {
    refuse(*member, expected);
  }
  return member;
}

}  // namespace riffle
