#include "model_check/samples.h"

#include <fmt/core.h>

#include <ctime>
#include <limits>

#include <nlohmann/json.hpp>

namespace riffle::test {
namespace {

struct Letter {
  char32_t typed;
  std::u32string folded;
};

// Few, so that values repeat and needles hit. No two of them combine.
const std::vector<Letter> kLetters = {
    {U'a', U"a"},  {U'A', U"a"},   {U'b', U"b"},   {U'a', U"a"},
    {U'Ｂ', U"b"}, {U's', U"s"},   {U'ß', U"ss"},  {U'é', U"é"},
    {U'É', U"é"},  {U'阿', U"阿"}, {U'强', U"强"}, {U'阿', U"阿"},
    {U'😀', U"😀"},  {U'*', U"*"},   {U'＊', U"*"},  {U'?', U"?"},
    {U'[', U"["},  {U'\\', U"\\"}, {U':', U":"},   {U'\0', {U'\0'}},
    {U' ', U" "},  {U'"', U"\""},  {U'1', U"1"},   {U'\U0010FFFD', U"\U0010FFFD"},
    {U'%', U"%"},  {U'_', U"_"},   {U'!', U"!"},
};

Sample draw_string(Dice& dice, bool folds, size_t longest) {
  std::u32string typed;
  std::u32string folded;
  const size_t alphabet = dice.one_in(2) ? 4 : kLetters.size();
  for (size_t size = dice.below(longest + 1); size > 0; --size) {
    const Letter& letter = kLetters[dice.below(alphabet)];
    typed += letter.typed;
    folded += letter.folded;
  }
  return {json_string(typed), folds ? folded : typed};
}

Sample draw_integer(Dice& dice) {
  constexpr int64_t kMax = std::numeric_limits<int64_t>::max();
  constexpr int64_t kExactInDouble = int64_t{1} << 53;
  const int64_t number = dice.one_in(4)
                             ? dice.pick<int64_t>({kMax, kMax - 1, -kMax - 1, -kMax, kExactInDouble,
                                                   kExactInDouble + 1, 127, 128, -128, -129, 16384})
                             : static_cast<int64_t>(dice.below(14)) - 3;
  return {dice.one_in(6) ? fmt::format("\"{}\"", number) : std::to_string(number), number};
}

Sample draw_real(Dice& dice) {
  return dice.pick<Sample>({
      {"0", 0.0},
      {"-0.0", 0.0},
      {"0.1", 0.1},
      {"\"0.1\"", 0.1},
      {"1", 1.0},
      {"1.0", 1.0},
      {"-1.5", -1.5},
      {"-1", -1.0},
      {"19.99", 19.99},
      {"2e1", 20.0},
      {"5e-324", 5e-324},
      {"-5e-324", -5e-324},
      {"1.7976931348623157e308", 1.7976931348623157e308},
      {"-1.7976931348623157e308", -1.7976931348623157e308},
      {"1.0000000000000002", 1.0000000000000002},
  });
}

Sample draw_boolean(Dice& dice) {
  const bool truth = dice.one_in(2);
  return {truth ? dice.pick<std::string>({"true", "true", "1", "\"true\"", "\"1\""})
                : dice.pick<std::string>({"false", "false", "0", "\"false\"", "\"0\""}),
          int64_t{truth ? 1 : 0}};
}

Sample draw_timestamp(Dice& dice) {
  constexpr int64_t kMarchInUtc = 1'772'323'200'000'000;  // 2026-03-01T00:00:00Z
  constexpr int64_t kHour = 3'600'000'000;
  return dice.pick<Sample>({
      {"\"2026-03-01T00:00:00Z\"", kMarchInUtc},
      {"\"2026-03-01T08:00:00+08:00\"", kMarchInUtc},
      {"\"2026-03-01 08:00\"", kMarchInUtc},
      {"\"2026-03-01T00:00:00.25Z\"", kMarchInUtc + 250'000},
      {"\"2026-03-01T00:00:00.000001Z\"", kMarchInUtc + 1},
      {"\"2026-03-01\"", kMarchInUtc - 8 * kHour},
      {"\"2026/3/1\"", kMarchInUtc - 8 * kHour},
      {"\"2026-02-28T23:00:00-05:00\"", kMarchInUtc + 4 * kHour},
      {"\"1970-01-01T00:00:00Z\"", int64_t{0}},
      {"\"1969-12-31T23:59:59.5Z\"", int64_t{-500'000}},
      {"\"9999-12-31T23:59:59Z\"", int64_t{253'402'300'799'000'000}},
  });
}

std::u32string from_utf8(const std::string& text, bool folds) {
  std::u32string result;
  for (size_t at = 0; at < text.size();) {
    const auto letter = std::find_if(kLetters.begin(), kLetters.end(), [&](const Letter& known) {
      return std::string_view(text).substr(at).starts_with(to_utf8({known.typed}));
    });
    if (letter == kLetters.end()) {
      throw std::runtime_error("no sample holds " + text);
    }
    result += folds ? letter->folded : std::u32string(1, letter->typed);
    at += to_utf8({letter->typed}).size();
  }
  return result;
}

int64_t utc_microseconds(const std::string& text) {
  std::tm time{};
  const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &time);
  if (rest == nullptr || !text.ends_with('Z')) {
    throw std::runtime_error("not in UTC: " + text);
  }
  return timegm(&time) * 1'000'000 + std::llround(std::strtod(rest, nullptr) * 1e6);
}

}  // namespace

std::string ModelRecord::json() const {
  std::string json;
  for (const auto& [name, value] : members) {
    json += fmt::format("{}\"{}\":{}", json.empty() ? "" : ",", name, value);
  }
  return "{" + json + "}";
}

Sample draw_sample(Dice& dice, const std::string& type, size_t longest) {
  if (type == "int") {
    return draw_integer(dice);
  }
  if (type == "float") {
    return draw_real(dice);
  }
  if (type == "bool") {
    return draw_boolean(dice);
  }
  if (type == "timestamp") {
    return draw_timestamp(dice);
  }
  return draw_string(dice, type == "text", longest);
}

std::string redraw(Dice& dice, const ModelField& field, ModelRecord& record) {
  std::vector<Meaning>& meanings = record.meanings[field.name];
  meanings.clear();
  std::string json;
  for (size_t count = field.is_list ? dice.below(4) : (dice.one_in(5) ? 0 : 1); count > 0;
       --count) {
    const Sample sample = draw_sample(dice, field.type);
    json += (json.empty() ? "" : ",") + sample.json;
    meanings.push_back(sample.meaning);
  }
  if (field.is_list || (json.empty() && dice.one_in(3))) {
    json = "[" + json + "]";
  }

  const size_t dot = field.name.find('.');
  std::string member = field.name.substr(0, dot);
  if (json.empty() && dice.one_in(2)) {
    record.members.erase(member);
  } else if (json.empty() || dot == std::string::npos) {
    record.members[member] = json.empty() ? "null" : json;
  } else {
    record.members[member] = fmt::format("{{\"{}\":{}}}", field.name.substr(dot + 1), json);
  }
  return member;
}

std::string to_utf8(const std::u32string& text) {
  std::string bytes;
  for (const char32_t point : text) {
    const int tail = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    bytes += static_cast<char>(tail == 0 ? point : (0xFF80U >> tail) | point >> (6 * tail));
    for (int i = tail - 1; i >= 0; --i) {
      bytes += static_cast<char>(0x80 | (point >> (6 * i) & 0x3F));
    }
  }
  return bytes;
}

std::string json_string(const std::u32string& text) {
  return nlohmann::json(to_utf8(text)).dump();
}

Meaning meaning_in_facet(const std::string& type, const std::string& json) {
  const nlohmann::json value = nlohmann::json::parse(json);
  if (type == "int") {
    return value.get<int64_t>();
  }
  if (type == "float") {
    return value.get<double>();
  }
  if (type == "bool") {
    return int64_t{value.get<bool>() ? 1 : 0};
  }
  if (type == "timestamp") {
    return utc_microseconds(value.get<std::string>());
  }
  return from_utf8(value.get<std::string>(), type == "text");
}

}  // namespace riffle::test
