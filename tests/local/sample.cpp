#include "local/sample.h"

#include <fmt/core.h>

#include "model/json.h"
#include "model/text.h"

namespace riffle::test {

Schema Sample::schema(bool has_string_ids) {
  return Schema::parse(fmt::format(R"({{"id": "id", "fields": {{
      "id": "{}", "flag": "bool", "city": "keyword", "age": "int", "score": "float", "time": "int",
      "name": "text", "about": "keyword", "tags": "keyword[]", "notes": "text[]", "never": "int"}}}})",
                                   has_string_ids ? "keyword" : "int"));
}

std::string Sample::text(size_t pieces) {
  static const std::vector<std::string> kPieces = {" ",   "an",
                                                   "a",   "e",
                                                   "ber", "7",
                                                   "山",  "水",
                                                   "cor", ".",
                                                   "42",  "é",
                                                   "Li",  "东",
                                                   "0",   "ж",
                                                   "😀",   "-",
                                                   "市",  "zz",
                                                   "@",   "*",
                                                   "?",   "\\",
                                                   "[",   std::string(1, '\0'),
                                                   "q",   "龙",
                                                   "19",  "xylophone"};
  std::string text;
  for (; pieces > 0; --pieces) {
    text += kPieces[below(3) == 0 ? below(kPieces.size()) : skewed(kPieces.size())];
  }
  return text;
}

std::string Sample::record(size_t number, bool has_string_ids) {
  std::string json = has_string_ids ? fmt::format(R"({{"id":"order-{}")", number)
                                    : fmt::format(R"({{"id":{})", number);
  json += fmt::format(R"(,"flag":{},"time":{})", below(5) > 0, number / 3);
  json += fmt::format(R"(,"city":"c{}","tags":["t{}","t{}"])", skewed(90), skewed(60), skewed(60));
  if (below(10) > 0) {
    json += fmt::format(R"(,"age":{})", below(25) + below(25));
  }
  if (below(500) > 0) {
    json += fmt::format(R"(,"score":{}.5)", static_cast<int>(below(9000)) - 1000);
  }
  if (below(20) > 0) {
    const std::string about = text(below(400) == 0 ? 3000 : below(16));
    json += R"(,"name":)" + to_json_string(text(below(6)));
    json += R"(,"about":)" + to_json_string(about);
    if (below(20) == 0) {
      texts_.push_back(about);
    }
  }
  if (below(2) > 0) {
    json += R"(,"notes":[)" + to_json_string(text(5));
    json += "," + to_json_string(text(3)) + "]";
  }
  return json + "}";
}

std::string Sample::glob() {
  static const std::vector<std::string> kAtoms = {
      "*", "*",   "*",     "?",       "?",     "a",      "an",    " ",   "7", "山",
      "é", "ber", "[a-e]", "[^a-e ]", "[0-9]", "[山水]", "[^山]", "\\*", "😀", "."};
  std::string glob = below(2) == 0 ? "*" : "";
  for (size_t atoms = below(6); atoms > 0; --atoms) {
    glob += pick(kAtoms);
  }
  return below(3) > 0 ? glob + "*" : glob;
}

// Made up, or some characters of a stored text.
std::string Sample::needle() {
  if (texts_.empty() || below(2) == 0) {
    return text(1 + below(3));
  }
  std::string_view rest = pick(texts_);
  for (size_t skipped = below(4); skipped > 0 && !rest.empty(); --skipped) {
    take_code_point(rest);
  }
  const std::string_view from = rest;
  for (size_t taken = below(2) == 0 ? below(5) : below(100); taken > 0 && !rest.empty(); --taken) {
    take_code_point(rest);
  }
  return std::string(from.substr(0, from.size() - rest.size()));
}

std::string Sample::pattern_condition() {
  const std::string field = pick<std::string>({"about", "about", "about", "name", "notes"});
  const std::string test =
      pick<std::string>({"CONTAINS", "CONTAINS", "STARTS WITH", "ENDS WITH", "GLOB", "GLOB"});
  return fmt::format("{} {} {}", field, test, to_json_string(test == "GLOB" ? glob() : needle()));
}

std::string Sample::condition(size_t records) {
  const size_t low = below(records / 3 + 1);
  switch (below(16)) {
    case 0:
      return fmt::format("flag = {}", below(2) == 0);
    case 1:
      return fmt::format("city = 'c{}'", skewed(95));
    case 2:
      return fmt::format("age BETWEEN {} AND {}", low % 50, low % 50 + below(20));
    case 3:
      return fmt::format("score {} {}.5", pick<std::string>({"<", ">=", "!="}), below(8000));
    case 4:
      return fmt::format("time BETWEEN {} AND {}", low, low + skewed(records + 1));
    case 5:
      return fmt::format("tags {} 't{}'", pick<std::string>({"=", "=", ">", "STARTS WITH"}),
                         low % 60);
    case 6:
      return pick<std::string>({"age", "score", "name", "notes", "never"}) + " IS NULL";
    case 7: {
      std::string values = "-1";
      for (size_t count = skewed(3000); count > 0; --count) {
        values += fmt::format(",{}", below(records / 3 + 9));
      }
      return "time IN (" + values + ")";
    }
    case 8:
      return fmt::format("city ENDS WITH '{}'", below(10));
    default:
      return pattern_condition();
  }
}

std::string Sample::filter(size_t records, int depth) {
  const size_t kind = below(depth < 2 ? 9 : 4);
  if (kind < 4) {
    return condition(records);
  }
  const std::string left = filter(records, depth + 1);
  if (kind == 4) {
    return "NOT " + left;
  }
  return fmt::format("({} {} {})", left, kind < 7 ? "AND" : "OR", filter(records, depth + 1));
}

}  // namespace riffle::test
