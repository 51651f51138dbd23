#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <variant>
#include <vector>

namespace riffle::test {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  size_t below(size_t bound) { return engine_() % bound; }
  bool one_in(size_t odds) { return below(odds) == 0; }

  template <typename Item>
  Item pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

// What a value compares as. Booleans and times are integers, and text is folded.
using Meaning = std::variant<int64_t, double, std::u32string>;

// A value is drawn together with its meaning, so the model never parses or folds anything.
struct Sample {
  std::string json;
  Meaning meaning;
};

struct ModelField {
  std::string name;  // "nested.x" lives in a nested object.
  std::string type;
  bool is_list = false;

  bool is_string() const { return type == "text" || type == "keyword"; }
};

// By field; an absent field has no meanings.
struct ModelRecord {
  std::map<std::string, std::vector<Meaning>> meanings;
  std::map<std::string, std::string> members;  // The JSON of each top-level member.

  std::string json() const;
};

// Times assume the zone Asia/Shanghai. Strings have at most `longest` characters.
Sample draw_sample(Dice& dice, const std::string& type, size_t longest = 4);

// Gives the field a new value, or makes it absent, and returns the top-level member's name.
std::string redraw(Dice& dice, const ModelField& field, ModelRecord& record);

std::string to_utf8(const std::u32string& text);
std::string json_string(const std::u32string& text);

// A value that a response shows in a facet, as a meaning.
Meaning meaning_in_facet(const std::string& type, const std::string& json);

}  // namespace riffle::test
