#include "archive/patterns.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>

#include "model/text.h"

namespace riffle::archive {
namespace {

// Matches the digits that do not sort before `bound`, as far as it takes to tell.
std::string at_least(std::string_view bound) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  const std::string_view from = kDigits.substr(kDigits.find(bound.front()));
  if (bound.size() == 1) {
    return fmt::format("[{}]", from);
  }
  const std::string tied = bound.front() + at_least(bound.substr(1));
  return from.size() == 1 ? tied : fmt::format("(?:[{}]|{})", from.substr(1), tied);
}

// UTF-8 sorts as its code points do, so a range is two looks ahead.
std::string class_regex(const Glob::Class& one_of) {
  constexpr std::string_view kCodePoint = "(?:[01234567].|[cd]...|e.....|f.......)";
  std::string tests;
  for (const auto& [first, last] : one_of.ranges) {
    std::string low;
    std::string high;
    append_code_point(low, first);
    append_code_point(high, last);
    ++high.back();
    low = at_least(absl::BytesToHexString(low));
    high = at_least(absl::BytesToHexString(high));
    tests += one_of.negated ? fmt::format("(?:(?!{})|(?={}))", low, high)
                            : fmt::format("{}(?={})(?!{})", tests.empty() ? "" : "|", low, high);
  }
  if (one_of.negated) {
    return tests.append(kCodePoint);
  }
  return tests.empty() ? "x" : fmt::format("(?:{}){}", tests, kCodePoint);
}

std::string part_regex(const Glob::Part& part) {
  std::string regex;
  for (const Glob::Atom& atom : part) {
    regex += atom.literal.empty() ? class_regex(atom.one_of) : absl::BytesToHexString(atom.literal);
  }
  return regex;
}

}  // namespace

bool has_class(const Glob& glob) {
  return std::ranges::any_of(glob.parts(), [](const Glob::Part& part) {
    return std::ranges::any_of(part, &std::string::empty, &Glob::Atom::literal);
  });
}

std::string like_pattern(const Glob& glob) {
  std::string pattern;
  for (const Glob::Part& part : glob.parts()) {
    for (const Glob::Atom& atom : part) {
      if (atom.literal.empty()) {
        pattern += "_%";
      }
      for (const char byte : atom.literal) {
        if (byte == '%' || byte == '_' || byte == '!') {
          pattern += '!';
        }
        pattern += byte;
      }
    }
    pattern += '%';
  }
  pattern.pop_back();
  return pattern;
}

// An inner part's first place is as good as any. MySQL's engines backtrack, so they are told that.
std::string hexadecimal_regex(const Glob& glob, sql::Dialect dialect) {
  const std::vector<Glob::Part>& parts = glob.parts();
  std::string regex = '^' + part_regex(parts.front());
  for (size_t index = 1; index < parts.size(); ++index) {
    const bool is_final = dialect == sql::Dialect::mysql && index + 1 < parts.size();
    regex +=
        fmt::format("{}{})", is_final ? "(?>(?:..)*?" : "(?:(?:..)*", part_regex(parts[index]));
  }
  return regex + '$';
}

}  // namespace riffle::archive
