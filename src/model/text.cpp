#include "model/text.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <simdjson.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <numeric>
#include <vector>

namespace riffle {
namespace {

// ASCII and the CJK Unified Ideographs (U+4000 to U+9FFF, lead bytes E4 to E9) neither decompose
// nor combine with each other, so such text only needs its ASCII capitals lowered.
bool folds_like_ascii(std::string_view text) {
  return std::ranges::all_of(
      text, [](unsigned char byte) { return byte < 0xC0 || (byte >= 0xE4 && byte <= 0xE9); });
}

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// Insertions, deletions, replacements and swaps of neighbours each cost one.
size_t edit_distance(const std::u32string& left, const std::u32string& right) {
  std::vector<size_t> before_last(right.size() + 1);
  std::vector<size_t> last(right.size() + 1);
  std::vector<size_t> row(right.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (size_t i = 1; i <= left.size(); ++i) {
    row[0] = i;
    for (size_t j = 1; j <= right.size(); ++j) {
      const size_t replace = last[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1);
      row[j] = std::min({replace, last[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
    before_last.swap(last);
    last.swap(row);
  }
  return last.back();
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  return simdjson::validate_utf8(bytes);
}

void append_folded(std::string& out, std::string_view text) {
  if (folds_like_ascii(text)) {
    const size_t start = out.size();
    out += text;
    for (char& byte : std::span(out).subspan(start)) {
      byte = absl::ascii_tolower(byte);
    }
    return;
  }
  // Unlike utf8proc_NFKC_Casefold this keeps ignorable code points, such as the joiners in emoji.
  constexpr auto kOptions = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE |
                                                           UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(bytes_of(text), std::ssize(text), &mapped, kOptions);
  if (size < 0) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  out.append(reinterpret_cast<const char*>(mapped), size);
}

std::string folded(std::string_view text) {
  std::string out;
  append_folded(out, text);
  return out;
}

char32_t take_code_point(std::string_view& text) {
  utf8proc_int32_t code_point = static_cast<unsigned char>(text.front());
  const utf8proc_ssize_t size =
      code_point < 0x80 ? 1 : utf8proc_iterate(bytes_of(text), std::ssize(text), &code_point);
  text.remove_prefix(std::max<utf8proc_ssize_t>(size, 1));
  return code_point;
}

std::u32string to_code_points(std::string_view text) {
  std::u32string result;
  while (!text.empty()) {
    result += take_code_point(text);
  }
  return result;
}

void append_code_point(std::string& out, char32_t code_point) {
  utf8proc_uint8_t bytes[4];
  const utf8proc_ssize_t size =
      utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), bytes);
  out.append(reinterpret_cast<const char*>(bytes), size);
}

bool is_word_character(char32_t code_point) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
  return code_point == '_' ||
         (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO);
}

size_t count_code_points(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_continuation_byte);
}

std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char byte) {
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
  };
  while (!text.empty() && is_space(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_space(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

bool equals_ignoring_ascii_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, absl::ascii_tolower, absl::ascii_tolower);
}

std::string excerpt(std::string_view text) {
  constexpr size_t kShown = 60;
  std::string out = "\"";
  for (size_t shown = 0; !text.empty() && shown < kShown; ++shown) {
    const auto first_byte = static_cast<unsigned char>(text.front());
    const char32_t code_point = take_code_point(text);
    const bool is_printable =
        code_point >= 0x20 && code_point <= 0x10FFFF && (code_point < 0x7F || code_point >= 0xA0);
    if (is_printable) {
      append_code_point(out, code_point);
    } else {
      out += fmt::format("\\x{:02x}", first_byte);
    }
  }
  return out + (text.empty() ? "\"" : "…\"");
}

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates) {
  constexpr size_t kLongestWord = 256;
  if (word.size() > kLongestWord || !is_utf8(word)) {
    return "";
  }
  const std::u32string typed = to_code_points(folded(word));
  size_t best_distance = std::max<size_t>(1, typed.size() / 3) + 1;
  std::string best;
  for (const std::string_view candidate : candidates) {
    const size_t distance = edit_distance(typed, to_code_points(folded(candidate)));
    if (distance < best_distance && distance < typed.size()) {
      best_distance = distance;
      best = fmt::format("; did you mean {}?", excerpt(candidate));
    }
  }
  return best;
}

}  // namespace riffle
