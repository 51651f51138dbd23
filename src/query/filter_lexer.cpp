#include "query/filter_lexer.h"

#include <fmt/core.h>

#include <charconv>
#include <utility>

#include "model/json.h"
#include "model/text.h"

namespace riffle {

Token FilterLexer::next() {
  // Input methods type the ideographic space, and pasted text brings no-break ones.
  while (accept(" ") || accept("\t") || accept("\n") || accept("\r") || accept("\u3000") ||
         accept("\u00A0")) {
  }
  const size_t start = offset();
  if (rest_.empty()) {
    return {Token::Kind::end, "", start};
  }

  const char first = rest_.front();
  if (first == '"' || first == '\'') {
    return {Token::Kind::string, take_string(), start};
  }
  if (first == '`') {
    return {Token::Kind::backticked, take_backticked(), start};
  }
  if (first == '-' || (first >= '0' && first <= '9')) {
    return {Token::Kind::number, take_number(), start};
  }
  if (accept("$")) {
    const std::string_view name = take_word(".");
    if (name.empty()) {
      refuse(start, "a $ needs the name of a param after it");
    }
    return {accept("?") ? Token::Kind::optional_param : Token::Kind::param, std::string(name),
            start};
  }
  if (const std::string_view word = take_word("."); !word.empty()) {
    return {Token::Kind::word, std::string(word), start};
  }
  return {Token::Kind::symbol, take_symbol(), start};
}

void FilterLexer::refuse(size_t offset, std::string_view cause, ErrorCode code) const {
  const size_t position = count_code_points(filter_.substr(0, offset)) + 1;
  throw Error(code, fmt::format("filter, position {}: {}", position, cause), position);
}

bool FilterLexer::accept(std::string_view text) {
  const bool found = rest_.starts_with(text);
  if (found) {
    rest_.remove_prefix(text.size());
  }
  return found;
}

std::string_view FilterLexer::take_word(std::string_view punctuation) {
  const size_t start = offset();
  for (std::string_view after = rest_; !after.empty(); rest_ = after) {
    const bool is_punctuation = punctuation.find(after.front()) != std::string_view::npos;
    if (!is_word_character(take_code_point(after)) && !is_punctuation) {
      break;
    }
  }
  return filter_.substr(start, offset() - start);
}

std::string FilterLexer::take_string() {
  const size_t start = offset();
  const char stops[] = {rest_.front(), '\\'};
  rest_.remove_prefix(1);
  std::string text;
  while (true) {
    const size_t stop = rest_.find_first_of(stops, 0, sizeof stops);
    if (stop == std::string_view::npos) {
      refuse(start, "this string has no closing quote");
    }
    text += rest_.substr(0, stop);
    rest_.remove_prefix(stop);
    if (accept({stops, 1})) {
      return text;
    }
    append_code_point(text, take_escape());
  }
}

char32_t FilterLexer::take_escape() {
  constexpr std::string_view kEscapes = "\"'\\/bfnrt";
  constexpr std::string_view kEscaped = "\"'\\/\b\f\n\r\t";
  const size_t start = offset();
  if (!accept("\\u")) {
    const size_t known = rest_.size() < 2 ? std::string_view::npos : kEscapes.find(rest_[1]);
    if (known == std::string_view::npos) {
      refuse(start, "unknown escape; a backslash is written \\\\");
    }
    rest_.remove_prefix(2);
    return kEscaped[known];
  }

  constexpr char32_t kHighSurrogates = 0xD800;
  constexpr char32_t kLowSurrogates = 0xDC00;
  const auto is_among = [](char32_t unit, char32_t first) { return unit - first < 0x400; };
  const char32_t high = take_hex_digits(start);
  if (!is_among(high, kHighSurrogates) && !is_among(high, kLowSurrogates)) {
    return high;
  }
  const char32_t low = accept("\\u") ? take_hex_digits(start) : 0;
  if (!is_among(high, kHighSurrogates) || !is_among(low, kLowSurrogates)) {
    refuse(start, "this escape is half of a surrogate pair");
  }
  return 0x10000 + ((high - kHighSurrogates) << 10) + (low - kLowSurrogates);
}

char32_t FilterLexer::take_hex_digits(size_t escape_offset) {
  uint32_t unit = 0;
  if (rest_.size() < 4 ||
      std::from_chars(rest_.data(), rest_.data() + 4, unit, 16).ptr != rest_.data() + 4) {
    refuse(escape_offset, "\\u needs four hexadecimal digits");
  }
  rest_.remove_prefix(4);
  return unit;
}

std::string FilterLexer::take_backticked() {
  const size_t close = rest_.find('`', 1);
  if (close == std::string_view::npos) {
    refuse(offset(), "this name has no closing backtick");
  }
  return std::string(std::exchange(rest_, rest_.substr(close + 1)).substr(1, close - 1));
}

std::string FilterLexer::take_number() {
  const size_t start = offset();
  const std::string_view text = take_word(".+-/:");
  if (!is_json_number(text)) {
    refuse(start, fmt::format("{} is not a number; strings and times go in quotes, and such a "
                              "field name in backticks",
                              excerpt(text)));
  }
  return std::string(text);
}

std::string FilterLexer::take_symbol() {
  constexpr std::pair<std::string_view, std::string_view> kMistakes[] = {
      {"==", "="}, {"&&", "AND"}, {"||", "OR"}, {"“", "\""}, {"”", "\""}, {"‘", "'"},
      {"’", "'"},  {"（", "("},   {"）", ")"},  {"，", ","}, {"＝", "="}, {"[", "("},
  };
  for (const auto& [typed, meant] : kMistakes) {
    if (rest_.starts_with(typed)) {
      refuse(offset(), fmt::format("unexpected {}; did you mean {}?", typed, meant));
    }
  }
  for (const std::string_view symbol : {"!=", "<>", "<=", ">=", "=", "<", ">", "(", ")", ","}) {
    if (accept(symbol)) {
      return std::string(symbol);
    }
  }
  std::string character;
  std::string_view after = rest_;
  append_code_point(character, take_code_point(after));
  refuse(offset(), "unexpected " + excerpt(character));
}

}  // namespace riffle
