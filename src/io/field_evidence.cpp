#include "io/field_evidence.h"

#include <algorithm>

#include "model/limits.h"
#include "model/text.h"
#include "model/timestamp.h"

namespace riffle::io {
namespace {

bool is_time(const std::optional<std::string>& text) {
  return text && parse_timestamp(*text, TimeZone());
}

bool is_time_in_some_order(std::string_view text) {
  return is_time(with_year_first(text, DateOrder::day_first)) ||
         is_time(with_year_first(text, DateOrder::month_first));
}

size_t significant_digits(std::string_view number) {
  number = number.substr(0, number.find_first_of("eE"));
  const size_t first = number.find_first_of("123456789");
  if (first == std::string_view::npos) {
    return 0;
  }
  number = number.substr(first, number.find_last_of("123456789") + 1 - first);
  return number.size() - std::ranges::count(number, '.');
}

}  // namespace

void FieldEvidence::add_cell(std::string_view cell, const Notation& notation) {
  has_cell_ = true;
  if (cell.size() > limits::kIndexedStringBytes) {
    kinds_ |= kOversized;
  }
  cell = trimmed(cell);
  if (cell.empty()) {
    return;
  }
  ++count_;
  if ((kinds_ & kString) != 0) {
    numbers_ += is_json_number(cell) ? 1 : 0;
    return;
  }
  const Kind kind = kind_of_cell(cell, notation);
  kinds_ |= kind;
  if ((kind & (kInteger | kWideInteger | kReal)) != 0) {
    ++numbers_;
  }
  if (kind == kString) {
    first_string_ = excerpt(cell);
  }
}

void FieldEvidence::add_value(const Json& value, bool in_list) {
  ++count_;
  (in_list ? in_list_ : outside_list_) = true;
  if (value.kind == JsonKind::string) {
    if (value.text.size() > limits::kIndexedStringBytes) {
      kinds_ |= kOversized;
    }
    if ((kinds_ & kString) == 0) {
      kinds_ |= kind_of_string(value.text);
    }
  } else if (value.kind == JsonKind::number || value.kind == JsonKind::boolean) {
    has_literal_ = true;
    kinds_ |= value.kind == JsonKind::number ? kind_of_number(value.text, true) : kBoolean;
  } else {
    kinds_ |= kObject;
  }
}

std::optional<Type> FieldEvidence::type() const {
  if ((kinds_ & (kOversized | kObject)) != 0 || (in_list_ && outside_list_)) {
    return std::nullopt;
  }
  if (only(kTime)) {
    return Type::timestamp;
  }
  if (has_cell_ || has_literal_) {
    if (only(kInteger | kWideInteger)) {
      return Type::integer;
    }
    if (only(kInteger | kReal)) {
      return Type::real;
    }
    if (only(kBoolean)) {
      return Type::boolean;
    }
  }
  return has_literal_ ? std::nullopt : std::optional(Type::text);
}

std::optional<Type> FieldEvidence::id_type() const {
  const std::optional<Type> plain = type();
  if (!plain || in_list_) {
    return std::nullopt;
  }
  if (*plain == Type::integer) {
    return plain;
  }
  return has_literal_ ? std::nullopt : std::optional(Type::keyword);
}

std::optional<std::string> FieldEvidence::remark() const {
  if ((kinds_ & kOversized) != 0) {
    return "is not indexed: it has a string of more than 64 KiB";
  }
  if (!type()) {
    return "is not indexed: no one type holds all of its values exactly";
  }
  if ((kinds_ & kUnreadNumber) != 0 && only(kUnreadNumber | kInteger | kReal)) {
    return "stays text; if it holds numbers, pass --decimal point or --decimal comma";
  }
  if ((kinds_ & kUnreadTime) != 0 && only(kUnreadTime | kTime)) {
    return has_cell_
               ? "stays text; if it holds dates, pass --date-order dmy or --date-order mdy"
               : "stays text: day and month are never guessed, so a date needs its year first";
  }
  if ((kinds_ & kString) != 0 && numbers_ > count_ / 2) {
    return "is mostly numbers, but stays text to keep " + first_string_ +
           " as it is; --schema can give it another type";
  }
  return std::nullopt;
}

// `number` is a JSON number. A literal with a fraction was meant as a double however long it is.
FieldEvidence::Kind FieldEvidence::kind_of_number(std::string_view number, bool is_literal) {
  constexpr int64_t kExactInDouble = int64_t{1} << 53;
  constexpr size_t kDoubleDigits = 17;
  const auto is_whole = [](char byte) { return byte == '-' || (byte >= '0' && byte <= '9'); };
  if (std::ranges::all_of(number, is_whole)) {
    const std::optional<int64_t> integer = parse_integer(number);
    if (!integer) {
      return kString;
    }
    return *integer > kExactInDouble || *integer < -kExactInDouble ? kWideInteger : kInteger;
  }
  const bool is_short = number.size() <= kDoubleDigits;
  const bool fits = is_literal || is_short || significant_digits(number) <= kDoubleDigits;
  return fits && parse_real(number) ? kReal : kString;
}

FieldEvidence::Kind FieldEvidence::kind_of_string(std::string_view text) {
  if (is_json_number(text)) {
    return kind_of_number(text, false);
  }
  if (text == "true" || text == "false") {
    return kBoolean;
  }
  if (parse_timestamp(text, TimeZone())) {
    return kTime;
  }
  return is_time_in_some_order(text) ? kUnreadTime : kString;
}

FieldEvidence::Kind FieldEvidence::kind_of_cell(std::string_view cell, const Notation& notation) {
  const DecimalMark mark = notation.decimal_mark;
  if (mark != DecimalMark::comma && is_json_number(cell)) {
    return kind_of_number(cell, false);
  }
  if (equals_ignoring_ascii_case(cell, "true") || equals_ignoring_ascii_case(cell, "false")) {
    return kBoolean;
  }
  if (parse_timestamp(cell, TimeZone())) {
    return kTime;
  }
  if (const std::optional<std::string> number = ungrouped_number(cell, mark)) {
    return is_json_number(*number) ? kind_of_number(*number, false) : kString;
  }
  if (is_time(with_year_first(cell, notation.date_order))) {
    return kTime;
  }
  if (ungrouped_number(cell, DecimalMark::point) || ungrouped_number(cell, DecimalMark::comma)) {
    return kUnreadNumber;
  }
  return is_time_in_some_order(cell) ? kUnreadTime : kString;
}

}  // namespace riffle::io
