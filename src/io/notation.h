#pragma once

// How spreadsheets and people write numbers, booleans and dates, where JSON has only one way.

#include <optional>
#include <string>
#include <string_view>

namespace riffle::io {

enum class DecimalMark {
  unknown,  // Only numbers without commas or groups are read.
  point,    // 1,234.5
  comma,    // 1.234,5
};

enum class DateOrder { unknown, day_first, month_first };

// Whether `"` quotes a cell. Spreadsheets quote in TSV too, and most other programs do not.
enum class Quoting {
  unknown,  // As `on`, but a TSV cell that may have swallowed rows is refused.
  on,
  off,
};

struct Notation {
  DecimalMark decimal_mark = DecimalMark::unknown;
  DateOrder date_order = DateOrder::unknown;
  std::string list_separator = ",";
};

// `text` with a point as its decimal mark and without separators between thousands, if it is a
// number. A plus sign and leading zeros stay, so the result is not always a JSON number.
std::optional<std::string> ungrouped_number(std::string_view text, DecimalMark mark);

// The same as a JSON number.
std::optional<std::string> json_number(std::string_view text, DecimalMark mark);

// Also yes and no, on and off, 1 and 0, their initials, and their Chinese, in any letter case.
std::optional<bool> spelled_boolean(std::string_view text);

// Turns "31/01/2026 8:00" into "2026-01-31 8:00", if `text` starts with a date whose year is last.
std::optional<std::string> with_year_first(std::string_view text, DateOrder order);

}  // namespace riffle::io
