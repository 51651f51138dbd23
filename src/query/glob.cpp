#include "query/glob.h"

#include <algorithm>
#include <cstring>

#include "model/text.h"

namespace riffle {
namespace {

constexpr size_t kNoMatch = std::string_view::npos;

// How many bytes at the start of `text` the part matches.
size_t match_front(const Glob::Part& part, std::string_view text) {
  std::string_view rest = text;
  for (const Glob::Atom& atom : part) {
    if (atom.literal.empty()) {
      if (rest.empty() || !atom.one_of.contains(take_code_point(rest))) {
        return kNoMatch;
      }
    } else {
      if (!rest.starts_with(atom.literal)) {
        return kNoMatch;
      }
      rest.remove_prefix(atom.literal.size());
    }
  }
  return text.size() - rest.size();
}

// Where the part starts, if it matches at the end of `text`.
size_t match_back(const Glob::Part& part, std::string_view text) {
  for (auto atom = part.rbegin(); atom != part.rend(); ++atom) {
    if (atom->literal.empty()) {
      if (text.empty()) {
        return kNoMatch;
      }
      size_t start = text.size() - 1;
      while (start > 0 && is_continuation_byte(text[start])) {
        --start;
      }
      std::string_view last = text.substr(start);
      if (!atom->one_of.contains(take_code_point(last))) {
        return kNoMatch;
      }
      text = text.substr(0, start);
    } else {
      if (!text.ends_with(atom->literal)) {
        return kNoMatch;
      }
      text.remove_suffix(atom->literal.size());
    }
  }
  return text.size();
}

// string_view::find is quicker to start, but only memmem is linear in the worst case.
size_t find_literal(std::string_view text, std::string_view literal, size_t from) {
  constexpr size_t kShortLiteral = 16;
  if (literal.size() <= kShortLiteral) {
    return text.find(literal, from);
  }
  const void* found =
      memmem(text.data() + from, text.size() - from, literal.data(), literal.size());
  return found == nullptr ? kNoMatch : static_cast<const char*>(found) - text.data();
}

// Where the part's leftmost match in `text` ends. The part is not empty.
size_t find_part(const Glob::Part& part, std::string_view text) {
  const std::string& first = part.front().literal;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!first.empty()) {
      at = find_literal(text, first, at);
    }
    if (at == kNoMatch) {
      break;
    }
    if (is_continuation_byte(text[at])) {
      continue;
    }
    if (const size_t size = match_front(part, text.substr(at)); size != kNoMatch) {
      return at + size;
    }
  }
  return kNoMatch;
}

std::optional<std::string_view> as_literal(const Glob::Part& part) {
  if (part.empty()) {
    return "";
  }
  if (part.size() > 1 || part.front().literal.empty()) {
    return std::nullopt;
  }
  return part.front().literal;
}

}  // namespace

bool Glob::Class::contains(char32_t code_point) const {
  return negated != std::ranges::any_of(ranges, [code_point](const auto& range) {
           return range.first <= code_point && code_point <= range.second;
         });
}

Glob Glob::containing(std::string_view literal) {
  Glob glob = ending_with(literal);
  if (!literal.empty()) {
    glob.parts_.emplace_back();
  }
  return glob;
}

Glob Glob::ending_with(std::string_view literal) {
  std::vector<Part> parts(2);
  if (!literal.empty()) {
    parts.back().push_back({std::string(literal), {}});
  }
  return Glob(std::move(parts));
}

// Every part matches a fixed number of code points. So once the first and the last are pinned to
// the ends, the leftmost place for each of the others is never worse, and nothing backtracks.
bool Glob::matches(std::string_view value) const {
  const size_t front = match_front(parts_.front(), value);
  if (front == kNoMatch) {
    return false;
  }
  if (parts_.size() == 1) {
    return front == value.size();
  }
  value.remove_prefix(front);

  const size_t back = match_back(parts_.back(), value);
  if (back == kNoMatch) {
    return false;
  }
  value = value.substr(0, back);

  for (size_t i = 1; i + 1 < parts_.size(); ++i) {
    const size_t end = find_part(parts_[i], value);
    if (end == kNoMatch) {
      return false;
    }
    value.remove_prefix(end);
  }
  return true;
}

std::string_view Glob::prefix() const {
  return parts_.front().empty() ? std::string_view() : parts_.front().front().literal;
}

std::string_view Glob::suffix() const {
  return parts_.back().empty() ? std::string_view() : parts_.back().back().literal;
}

std::vector<std::string_view> Glob::literals() const {
  std::vector<std::string_view> literals;
  for (const Part& part : parts_) {
    for (const Atom& atom : part) {
      if (!atom.literal.empty()) {
        literals.emplace_back(atom.literal);
      }
    }
  }
  return literals;
}

std::optional<std::string_view> Glob::as_exact() const {
  return parts_.size() == 1 ? as_literal(parts_[0]) : std::nullopt;
}

std::optional<std::string_view> Glob::as_prefix() const {
  return parts_.size() == 2 && parts_[1].empty() ? as_literal(parts_[0]) : std::nullopt;
}

std::optional<std::string_view> Glob::as_suffix() const {
  return parts_.size() == 2 && parts_[0].empty() ? as_literal(parts_[1]) : std::nullopt;
}

std::optional<std::string_view> Glob::as_substring() const {
  const bool has_open_ends = parts_.size() == 3 && parts_[0].empty() && parts_[2].empty();
  return has_open_ends ? as_literal(parts_[1]) : std::nullopt;
}

}  // namespace riffle
