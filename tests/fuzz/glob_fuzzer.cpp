// The input is a pattern, a line break and a value.

#include <algorithm>
#include <string>
#include <vector>

#include "fuzzer.h"
#include "query/glob.h"

namespace riffle::fuzz {
namespace {

// The textbook way: reached[n] is whether the pattern so far can match the first n bytes.
bool matches_by_table(const Glob& glob, std::string_view value) {
  std::vector<bool> reached(value.size() + 1);
  reached[0] = true;
  for (const Glob::Part& part : glob.parts()) {
    if (&part != &glob.parts().front()) {
      std::fill(std::find(reached.begin(), reached.end(), true), reached.end(), true);
    }
    for (const Glob::Atom& atom : part) {
      std::vector<bool> next(reached.size());
      for (size_t at = 0; at < value.size(); ++at) {
        if (!reached[at] || is_continuation_byte(value[at])) {
          continue;
        }
        std::string_view rest = value.substr(at);
        if (!atom.literal.empty()) {
          if (rest.starts_with(atom.literal)) {
            next[at + atom.literal.size()] = true;
          }
        } else if (atom.one_of.contains(take_code_point(rest))) {
          next[value.size() - rest.size()] = true;
        }
      }
      reached = next;
    }
  }
  return reached.back();
}

void check_glob(const Glob& glob, std::string_view value) {
  const bool is_match = glob.matches(value);
  require(is_match == matches_by_table(glob, value), "it matches as the textbook's does");
  require(Glob::parse(glob.to_string(), false).matches(value) == is_match, "it prints as itself");
  if (!is_match) {
    return;
  }
  require(value.starts_with(glob.prefix()) && value.ends_with(glob.suffix()),
          "a match has the prefix and the suffix");
  for (const std::string_view literal : glob.literals()) {
    require(value.find(literal) != std::string_view::npos, "a match holds every literal");
  }
}

}  // namespace

void check(std::string_view input) {
  if (!is_utf8(input)) {
    return;
  }
  const std::string_view pattern = take_line(input);
  check_glob(Glob::parse(pattern, false), input);
  check_glob(Glob::parse(pattern, true), folded(input));
}

}  // namespace riffle::fuzz
