#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "riffle/error.h"

namespace riffle::cli {

// Throws the Error for wrong usage.
[[noreturn]] void refuse_usage(const std::string& message);

// What the command line gave, by the name of each parameter or setting's flag.
class Arguments {
 public:
  void add(std::string_view name, std::string value);

  bool has(std::string_view name) const { return values_.contains(name); }
  std::vector<std::string> all(std::string_view name) const;
  std::optional<std::string> find(std::string_view name) const;

  // Empty if it was not given.
  std::string text(std::string_view name) const { return find(name).value_or(""); }

  // A whole number from 0.
  std::optional<uint64_t> count(std::string_view name) const;

  template <typename Meaning>
  std::optional<Meaning> choice(
      std::string_view name,
      std::initializer_list<std::pair<std::string_view, Meaning>> choices) const {
    const std::optional<std::string> given = find(name);
    if (!given) {
      return std::nullopt;
    }
    std::vector<std::string_view> words;
    for (const auto& [word, meaning] : choices) {
      if (word == *given) {
        return meaning;
      }
      words.push_back(word);
    }
    refuse_choice(name, words);
  }

 private:
  [[noreturn]] void refuse_choice(std::string_view name,
                                  const std::vector<std::string_view>& words) const;

  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

}  // namespace riffle::cli
