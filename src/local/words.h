#pragma once

// A word is a longest run of letters or of digits. Scripts that are written without spaces have no
// such runs, so there each character starts a word, which takes in the next one if there is one.
//
// Where a word starts and ends depends only on the characters around that place. So if a value
// contains a text, each of the text's words lies within a word of the value, and is that whole word
// unless it touches an end of the text.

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

struct Word {
  std::string_view text;
  bool may_start_earlier = false;  // In a value of which the text is only a part.
  bool may_end_later = false;
};

// `text` must be UTF-8.
template <typename Visit>
void for_each_word(std::string_view text, Visit visit) {
  size_t end = 0;
  const auto next_is = [&](CharacterKind kind) {
    return end < text.size() && kind_of_character(text[end]) == kind;
  };
  while (end < text.size()) {
    const size_t begin = end;
    const CharacterKind kind = kind_of_character(text[begin]);
    if (kind == CharacterKind::wide) {
      end += size_of_wide_character(text[end]);
      const size_t next_size = next_is(kind) ? size_of_wide_character(text[end]) : 0;
      visit(Word{text.substr(begin, end - begin + next_size), false, end == text.size()});
      continue;
    }
    while (next_is(kind)) {
      ++end;
    }
    if (kind != CharacterKind::separator) {
      visit(Word{text.substr(begin, end - begin), begin == 0, end == text.size()});
    }
  }
}

}  // namespace riffle::local
