// The members of Glob that read and write a pattern's text.

#include <fmt/core.h>

#include "model/text.h"
#include "query/glob.h"
#include "riffle/error.h"

namespace riffle {
namespace {

class GlobParser {
 public:
  GlobParser(std::string_view pattern, bool fold)
      : pattern_(pattern), rest_(pattern), fold_(fold) {}

  std::vector<Glob::Part> parse() && {
    while (!rest_.empty()) {
      if (accept('*')) {
        end_literal();
        if (parts_.size() == 1 || !parts_.back().empty()) {
          parts_.emplace_back();
        }
      } else if (accept('?')) {
        add_class({.ranges = {}, .negated = true});
      } else if (accept('[')) {
        add_class(read_class());
      } else {
        append_code_point(literal_, take_character());
      }
    }
    end_literal();
    return std::move(parts_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(ErrorCode::invalid_filter, fmt::format("the glob {} {}", excerpt(pattern_), cause));
  }

  bool accept(char character) {
    const bool found = rest_.starts_with(character);
    if (found) {
      rest_.remove_prefix(1);
    }
    return found;
  }

  char32_t take_character() {
    if (accept('\\') && rest_.empty()) {
      refuse("ends in a \\ that escapes nothing");
    }
    return take_code_point(rest_);
  }

  std::string normalized(const std::string& text) const { return fold_ ? folded(text) : text; }

  void end_literal() {
    if (!literal_.empty()) {
      parts_.back().push_back({normalized(literal_), {}});
    }
    literal_.clear();
  }

  void add_class(Glob::Class one_of) {
    end_literal();
    parts_.back().push_back({"", std::move(one_of)});
  }

  // A character with the marks that combine with it, as folding makes it.
  std::u32string take_class_member() {
    std::string member;
    append_code_point(member, take_character());
    while (fold_ && !rest_.empty()) {
      std::string_view after = rest_;
      std::string next;
      append_code_point(next, take_code_point(after));
      if (folded(member + next) == folded(member) + folded(next)) {
        break;
      }
      member += next;
      rest_ = after;
    }
    return to_code_points(normalized(member));
  }

  Glob::Class read_class() {
    Glob::Class one_of{.ranges = {}, .negated = accept('^')};
    while (!accept(']')) {
      if (rest_.empty()) {
        refuse("has a [ with no ]; \\[ is a plain bracket");
      }
      const std::u32string low = take_class_member();
      if (rest_.size() < 2 || rest_[1] == ']' || !accept('-')) {
        for (const char32_t member : low) {
          one_of.ranges.emplace_back(member, member);
        }
        continue;
      }
      const std::u32string high = take_class_member();
      if (low.size() != 1 || high.size() != 1) {
        refuse("has a range whose end folds to several letters");
      }
      if (low > high) {
        refuse("has a range that runs backwards");
      }
      one_of.ranges.emplace_back(low.front(), high.front());
    }
    if (one_of.ranges.empty()) {
      refuse("has an empty class; \\] is a plain bracket");
    }
    return one_of;
  }

  std::string_view pattern_;
  std::string_view rest_;
  bool fold_;
  std::string literal_;
  std::vector<Glob::Part> parts_{1};
};

void append_escaped(std::string& pattern, char32_t character, std::u32string_view special) {
  if (special.find(character) != std::u32string_view::npos) {
    pattern += '\\';
  }
  append_code_point(pattern, character);
}

void append_class(std::string& pattern, const Glob::Class& one_of) {
  constexpr std::u32string_view kSpecial = U"]^-\\";
  if (one_of.ranges.empty()) {
    pattern += '?';
    return;
  }
  pattern += one_of.negated ? "[^" : "[";
  for (const auto& [low, high] : one_of.ranges) {
    append_escaped(pattern, low, kSpecial);
    if (high != low) {
      append_escaped(pattern += '-', high, kSpecial);
    }
  }
  pattern += ']';
}

}  // namespace

Glob Glob::parse(std::string_view pattern, bool fold) {
  return Glob(GlobParser(pattern, fold).parse());
}

std::string Glob::to_string() const {
  std::string pattern;
  for (const Part& part : parts_) {
    if (&part != &parts_.front()) {
      pattern += '*';
    }
    for (const Atom& atom : part) {
      if (atom.literal.empty()) {
        append_class(pattern, atom.one_of);
      }
      for (std::string_view rest = atom.literal; !rest.empty();) {
        append_escaped(pattern, take_code_point(rest), U"*?[\\");
      }
    }
  }
  return pattern;
}

}  // namespace riffle
