#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace riffle {

bool is_utf8(std::string_view bytes);

// Appends the NFKC, case-folded form of `text`, which must be UTF-8.
void append_folded(std::string& out, std::string_view text);
std::string folded(std::string_view text);

inline bool is_continuation_byte(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

// Removes the first code point of `text`, which must be UTF-8 and not empty, and returns it.
char32_t take_code_point(std::string_view& text);

std::u32string to_code_points(std::string_view text);
void append_code_point(std::string& out, char32_t code_point);

// A letter, mark or digit of any script, or `_`.
bool is_word_character(char32_t code_point);

size_t count_code_points(std::string_view text);

// Without the ASCII white space at its ends.
std::string_view trimmed(std::string_view text);

bool equals_ignoring_ascii_case(std::string_view left, std::string_view right);

// For messages: `text` in quotes, cut short if it is long. It may hold any bytes.
std::string excerpt(std::string_view text);

// For messages: `; did you mean "name"?` if a candidate is near `word`, otherwise nothing.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace riffle
