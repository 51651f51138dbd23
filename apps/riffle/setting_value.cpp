#include "setting_value.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <span>
#include <sstream>
#include <utility>

#include "model/json.h"
#include "model/members.h"
#include "model/text.h"
#include "model/value.h"

namespace riffle::cli {
namespace {

constexpr ErrorCode kBadSetting = ErrorCode::invalid_setting;

struct Unit {
  std::string_view name;
  uint64_t size;
};

// A quantity is shown in the first unit that divides it.
constexpr std::array<Unit, 6> kTimeUnits = {
    {{"d", 86'400'000}, {"h", 3'600'000}, {"m", 60'000}, {"s", 1000}, {"ms", 1}, {"", 1000}}};
constexpr std::array<Unit, 7> kSizeUnits = {{{"GiB", 1 << 30},
                                             {"MiB", 1 << 20},
                                             {"KiB", 1 << 10},
                                             {"", 1},
                                             {"GB", 1'000'000'000},
                                             {"MB", 1'000'000},
                                             {"KB", 1000}}};

[[noreturn]] void refuse_setting(std::string_view expected, std::string_view text) {
  throw Error(kBadSetting, fmt::format("expected {}, not {}", expected, excerpt(text)));
}

uint64_t parse_quantity(std::string_view text, std::span<const Unit> units, double most,
                        std::string_view expected) {
  const size_t unit_start = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<double> number = parse_real(text.substr(0, unit_start));
  for (const Unit& unit : units) {
    if (!number || !equals_ignoring_ascii_case(trimmed(text.substr(unit_start)), unit.name)) {
      continue;
    }
    const double quantity = *number * static_cast<double>(unit.size);
    if (quantity <= most) {
      return std::llround(quantity);
    }
  }
  refuse_setting(expected, text);
}

std::string show_quantity(uint64_t quantity, std::span<const Unit> units) {
  const Unit& unit = *std::ranges::find_if(
      units, [&](const Unit& candidate) { return quantity % candidate.size == 0; });
  return fmt::format("{}{}", quantity / unit.size, unit.name);
}

std::span<const Json> parse_list(JsonParser& parser, const std::string& text) {
  const Json& list = parser.parse(text, kBadSetting);
  if (list.kind != JsonKind::array) {
    throw Error(kBadSetting, "expected a list");
  }
  return list.children;
}

http::ApiKey read_api_key(const Json& json) {
  const Json* key = json.find("key");
  if (key == nullptr || key->kind != JsonKind::string) {
    throw Error(kBadSetting, "each needs a \"key\" that is a string");
  }
  const Members members(json, "an API key", {"key", "role", "collections", "filter"}, kBadSetting);
  const std::optional<std::string_view> role = members.string("role");
  if (role != "read" && role != "write" && role != "admin") {
    throw Error(kBadSetting, "each needs a \"role\": read, write or admin");
  }
  const std::optional<std::vector<std::string>> collections = members.strings("collections");
  if (collections && collections->empty()) {
    throw Error(kBadSetting, "\"collections\" is empty; leave it out to allow them all");
  }
  return {.key = std::string(key->text),
          .role = role == "read"    ? http::Role::read
                  : role == "write" ? http::Role::write
                                    : http::Role::admin,
          .collections = collections.value_or(std::vector<std::string>()),
          .filter = std::string(members.string("filter").value_or(""))};
}

WarmQuery read_warm_query(const Json& json) {
  const Json* collection = json.find("collection");
  if (collection == nullptr) {
    throw Error(kBadSetting, "each needs a \"collection\"");
  }
  std::string request;
  ObjectWriter writer(request);
  for (const Json& member : json.children) {
    if (&member != collection) {
      writer.member(member.key) += member.source;
    }
  }
  writer.close();
  return {std::string(collection->text), parse_query(request)};
}

struct SettingParser {
  void operator()(std::string* target) const { *target = text; }
  void operator()(std::optional<std::string>* target) const { *target = text; }

  template <std::unsigned_integral Count>
  void operator()(Count* target) const {
    const std::optional<int64_t> number = parse_integer(text);
    if (!number || !std::in_range<Count>(*number)) {
      refuse_setting("a whole number from 0", text);
    }
    *target = static_cast<Count>(*number);
  }

  void operator()(ByteCount target) const {
    *target.bytes = parse_quantity(text, kSizeUnits, 1e15, "a size such as 512MiB");
  }

  void operator()(std::chrono::milliseconds* target) const {
    *target = std::chrono::milliseconds(
        parse_quantity(text, kTimeUnits, 1e12, "a time such as 500ms, 30s, 10m or 2h"));
  }

  void operator()(std::optional<Engine>* target) const {
    if (text != "local" && text != "redis") {
      refuse_setting("local or redis", text);
    }
    *target = text == "local" ? Engine::local : Engine::redis;
  }

  void operator()(std::vector<std::string>* target) {
    target->clear();
    if (text.starts_with('[')) {
      for (const Json& item : parse_list(parser, text)) {
        target->emplace_back(item.text);
      }
      return;
    }
    std::istringstream items(text);
    for (std::string item; std::getline(items, item, ',');) {
      target->emplace_back(trimmed(item));
    }
  }

  void operator()(std::vector<http::ApiKey>* target) {
    target->clear();
    for (const Json& item : parse_list(parser, text)) {
      target->push_back(read_api_key(item));
    }
  }

  void operator()(std::vector<WarmQuery>* target) {
    target->clear();
    for (const Json& item : parse_list(parser, text)) {
      target->push_back(read_warm_query(item));
    }
  }

  const std::string& text;
  JsonParser parser{};
};

struct SettingPrinter {
  std::string operator()(std::string* text) const { return *text; }
  std::string operator()(unsigned* count) const { return std::to_string(*count); }
  std::string operator()(uint64_t* count) const { return std::to_string(*count); }
  std::string operator()(ByteCount size) const { return show_quantity(*size.bytes, kSizeUnits); }
  std::string operator()(std::chrono::milliseconds* time) const {
    return show_quantity(time->count(), kTimeUnits);
  }
  std::string operator()(const void* /*unset_by_default*/) const { return ""; }
};

}  // namespace

void parse_setting(const std::string& text, SettingTarget target) {
  std::visit(SettingParser{text}, target);
}

std::string show_setting(SettingTarget target) {
  return std::visit(SettingPrinter(), target);
}

}  // namespace riffle::cli
