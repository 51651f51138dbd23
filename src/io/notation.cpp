#include "io/notation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "model/text.h"

namespace riffle::io {
namespace {

std::string_view take_digits(std::string_view& text) {
  const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
  const auto count = static_cast<size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) {
    return false;
  }
  text.remove_prefix(prefix.size());
  return true;
}

// Removes one of `bytes` if it comes next, and returns what it removed.
std::string_view take_one_of(std::string_view& text, std::string_view bytes) {
  const bool found = !text.empty() && bytes.find(text.front()) != std::string_view::npos;
  const std::string_view taken = text.substr(0, found ? 1 : 0);
  text.remove_prefix(taken.size());
  return taken;
}

bool take_group_separator(std::string_view& text, DecimalMark mark) {
  return mark != DecimalMark::unknown &&
         (take(text, mark == DecimalMark::point ? "," : ".") || take(text, " ") ||
          take(text, "'") || take(text, "\u00A0") || take(text, "\u202F"));
}

}  // namespace

std::optional<std::string> ungrouped_number(std::string_view text, DecimalMark mark) {
  std::string number(take_one_of(text, "+-"));
  const std::string_view first_group = take_digits(text);
  number += first_group;
  while (take_group_separator(text, mark)) {
    const std::string_view group = take_digits(text);
    const bool may_lead = !first_group.empty() && first_group.size() <= 3 && first_group[0] != '0';
    if (!may_lead || group.size() != 3) {
      return std::nullopt;
    }
    number += group;
  }
  if (take(text, mark == DecimalMark::comma ? "," : ".")) {
    const std::string_view fraction = take_digits(text);
    if (fraction.empty()) {
      return std::nullopt;
    }
    number.append(".").append(fraction);
  } else if (first_group.empty()) {
    return std::nullopt;
  }
  if (const std::string_view letter = take_one_of(text, "eE"); !letter.empty()) {
    number.append(letter).append(take_one_of(text, "+-"));
    const std::string_view exponent = take_digits(text);
    if (exponent.empty()) {
      return std::nullopt;
    }
    number += exponent;
  }
  return text.empty() ? std::optional(std::move(number)) : std::nullopt;
}

std::optional<std::string> json_number(std::string_view text, DecimalMark mark) {
  const std::optional<std::string> number = ungrouped_number(text, mark);
  if (!number) {
    return std::nullopt;
  }
  std::string_view rest = *number;
  const bool negative = take_one_of(rest, "+-") == "-";
  std::string_view whole = take_digits(rest);
  while (take(whole, "0")) {
  }
  return fmt::format("{}{}{}", negative ? "-" : "", whole.empty() ? "0" : whole, rest);
}

std::optional<bool> spelled_boolean(std::string_view text) {
  using Pair = std::pair<std::string_view, std::string_view>;
  static constexpr std::array kSpellings = {
      Pair{"true", "false"}, Pair{"1", "0"},    Pair{"yes", "no"}, Pair{"y", "n"},
      Pair{"t", "f"},        Pair{"on", "off"}, Pair{"是", "否"},  Pair{"真", "假"}};
  for (const auto& [yes, no] : kSpellings) {
    if (equals_ignoring_ascii_case(text, yes)) {
      return true;
    }
    if (equals_ignoring_ascii_case(text, no)) {
      return false;
    }
  }
  return std::nullopt;
}

std::optional<std::string> with_year_first(std::string_view text, DateOrder order) {
  std::string_view day = take_digits(text);
  const std::string_view separator = take_one_of(text, "/.-");
  std::string_view month = take_digits(text);
  if (order == DateOrder::unknown || separator.empty() || !take(text, separator)) {
    return {};
  }
  const std::string_view year = take_digits(text);
  if (year.size() != 4 || day.size() > 2 || month.size() > 2) {
    return std::nullopt;
  }
  if (order == DateOrder::month_first) {
    std::swap(day, month);
  }
  return fmt::format("{}-{:0>2}-{:0>2}{}", year, month, day, text);
}

}  // namespace riffle::io
