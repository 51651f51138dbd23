#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "riffle/error.h"

namespace riffle {

struct Token {
  enum class Kind { end, word, backticked, string, number, param, optional_param, symbol };

  Kind kind = Kind::end;
  std::string text;   // Without quotes, escapes, `$` and `?`.
  size_t offset = 0;  // In bytes.
};

// Splits a filter, which must be UTF-8, into tokens.
class FilterLexer {
 public:
  explicit FilterLexer(std::string_view filter) : filter_(filter), rest_(filter) {}

  Token next();

  std::string_view from(size_t offset) const { return filter_.substr(offset); }

  // Throws an Error that gives the position of the byte at `offset`.
  [[noreturn]] void refuse(size_t offset, std::string_view cause,
                           ErrorCode code = ErrorCode::invalid_filter) const;

 private:
  size_t offset() const { return filter_.size() - rest_.size(); }
  bool accept(std::string_view text);
  std::string_view take_word(std::string_view punctuation);
  std::string take_string();
  char32_t take_escape();
  char32_t take_hex_digits(size_t escape_offset);
  std::string take_backticked();
  std::string take_number();
  std::string take_symbol();

  std::string_view filter_;
  std::string_view rest_;
};

}  // namespace riffle
