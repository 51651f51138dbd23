#pragma once

// A word is a longest run of letters or of digits. Scripts that are written without spaces have no
// such runs, so there each two neighbouring characters are a word, and so is one that stands alone.
//
// Where a word ends depends only on the characters around that place. So if a value contains a
// text, each of the text's words lies within a word of the value, and is that whole word unless it
// touches an end of the text.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace riffle::local {

enum class CharacterKind : uint8_t {
  separator,
  digit,
  letter,  // In ASCII, or any character of two bytes.
  wide,    // Of three or four bytes.
};

inline CharacterKind kind_of_character(char first_byte) {
  const auto byte = static_cast<unsigned char>(first_byte);
  if (byte >= 0xE0) {
    return CharacterKind::wide;
  }
  if (byte >= 0x80 || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z')) {
    return CharacterKind::letter;
  }
  return byte >= '0' && byte <= '9' ? CharacterKind::digit : CharacterKind::separator;
}

inline size_t size_of_wide_character(char first_byte) {
  return static_cast<unsigned char>(first_byte) >= 0xF0 ? 4 : 3;
}

// Calls `visit(word, is_pair)` for each word of `text`, which must be UTF-8.
template <typename Visit>
void for_each_word(std::string_view text, Visit visit) {
  size_t end = 0;
  const auto next_is = [&](CharacterKind kind) {
    return end < text.size() && kind_of_character(text[end]) == kind;
  };
  while (end < text.size()) {
    size_t begin = end;
    const CharacterKind kind = kind_of_character(text[begin]);
    if (kind != CharacterKind::wide) {
      while (next_is(kind)) {
        ++end;
      }
      if (kind != CharacterKind::separator) {
        visit(text.substr(begin, end - begin), false);
      }
      continue;
    }
    end += size_of_wide_character(text[end]);
    if (!next_is(kind)) {
      visit(text.substr(begin, end - begin), false);
    }
    while (next_is(kind)) {
      const size_t second = end;
      end += size_of_wide_character(text[end]);
      visit(text.substr(begin, end - begin), true);
      begin = second;
    }
  }
}

}  // namespace riffle::local
