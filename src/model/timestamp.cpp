#include "model/timestamp.h"

#include <absl/strings/ascii.h>
#include <absl/time/time.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "model/text.h"

namespace riffle {
namespace {

constexpr int64_t kMicrosecondsPerSecond = 1'000'000;

// Reads a time from left to right. A failed read is remembered, so callers check once at the end.
class TimeReader {
 public:
  explicit TimeReader(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  bool succeeded() const { return !failed_ && at_end(); }
  void require(bool condition) { failed_ |= !condition; }

  // Takes the next character if it is one of `characters`, and returns it. Otherwise 0.
  char accept(std::string_view characters) {
    if (at_end() || characters.find(rest_.front()) == std::string_view::npos) {
      return 0;
    }
    const char accepted = rest_.front();
    rest_.remove_prefix(1);
    return accepted;
  }

  // Takes `word` if it comes next, in any letter case.
  bool accept_word(std::string_view word) {
    if (!equals_ignoring_ascii_case(rest_.substr(0, word.size()), word)) {
      return false;
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  int number(int fewest_digits, int most_digits, int maximum) {
    int value = 0;
    int digits = 0;
    for (; digits < most_digits && at_digit(); ++digits) {
      value = value * 10 + take_digit();
    }
    require(digits >= fewest_digits && value <= maximum);
    return value;
  }

  // Digits past the microsecond are dropped.
  int64_t fraction_in_microseconds() {
    require(at_digit());
    int64_t value = 0;
    for (int64_t unit = kMicrosecondsPerSecond / 10; at_digit(); unit /= 10) {
      value += unit * take_digit();
    }
    return value;
  }

  bool at_digit(size_t ahead = 0) const {
    return ahead < rest_.size() && absl::ascii_isdigit(rest_[ahead]);
  }

 private:
  int take_digit() {
    const int digit = rest_.front() - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
  bool failed_ = false;
};

// 2026-03-01, 2026/3/1, 2026年3月1日 or 2026.03.01, but not the version number 2026.3.1.
std::chrono::year_month_day read_date_from_year(TimeReader& reader) {
  const std::chrono::year year(reader.number(4, 4, 9999));
  const char separator = reader.accept("-/.");
  const int fewest_digits = separator == '.' ? 2 : 1;
  const auto require_separator = [&](std::string_view in_chinese) {
    reader.require(separator != 0 ? reader.accept("-/.") == separator
                                  : reader.accept_word(in_chinese));
  };
  if (separator == 0) {
    require_separator("年");
  }
  const std::chrono::month month(reader.number(fewest_digits, 2, 12));
  require_separator("月");
  const int day = reader.number(fewest_digits, 2, 31);
  if (separator == 0) {
    require_separator("日");
  }
  return year / month / day;
}

// In English, whole or as its first three letters. Anything else gives a month that is not ok().
std::chrono::month read_month_name(TimeReader& reader) {
  static constexpr std::array<std::string_view, 12> kNames = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  for (unsigned index = 0; index < kNames.size(); ++index) {
    if (!reader.accept_word(kNames[index].substr(0, 3))) {
      continue;
    }
    reader.accept_word(kNames[index].substr(3));
    return std::chrono::month(index + 1);
  }
  return std::chrono::month(0);
}

// 1 Mar 2026, 01-Mar-2026 or March 1, 2026. A month's number would leave the order in doubt.
std::chrono::year_month_day read_date_with_month_name(TimeReader& reader) {
  const bool day_is_first = reader.at_digit();
  int day = day_is_first ? reader.number(1, 2, 31) : 0;
  if (day_is_first) {
    reader.require(reader.accept(" -") != 0);
  }
  const std::chrono::month month = read_month_name(reader);
  if (!day_is_first) {
    reader.require(reader.accept(" ") != 0);
    day = reader.number(1, 2, 31);
  }
  reader.accept(",");
  reader.require(reader.accept(" -") != 0);
  return std::chrono::year(reader.number(4, 4, 9999)) / month / day;
}

int64_t read_date_in_seconds(TimeReader& reader) {
  const std::chrono::year_month_day date =
      reader.at_digit(2) ? read_date_from_year(reader) : read_date_with_month_name(reader);
  reader.require(date.ok());
  return std::chrono::sys_seconds(std::chrono::sys_days(date)).time_since_epoch().count();
}

// `hour` on the 24-hour clock, if AM or PM comes next.
int64_t apply_half_of_day(TimeReader& reader, int64_t hour) {
  const bool is_morning = reader.accept_word(" AM");
  if (!is_morning && !reader.accept_word(" PM")) {
    return hour;
  }
  reader.require(hour >= 1 && hour <= 12);
  return hour % 12 + (is_morning ? 0 : 12);
}

std::optional<int64_t> read_offset_in_seconds(TimeReader& reader) {
  if (reader.at_end()) {
    return std::nullopt;
  }
  reader.accept(" ");
  if (reader.accept("Zz") != 0 || reader.accept_word("UTC") || reader.accept_word("GMT")) {
    return 0;
  }
  const char sign = reader.accept("+-");
  reader.require(sign != 0);
  int64_t seconds = reader.number(2, 2, 23) * 3600;
  if (reader.accept(":") != 0 || reader.at_digit()) {
    seconds += reader.number(2, 2, 59) * 60;
  }
  return sign == '-' ? -seconds : seconds;
}

}  // namespace

struct TimeZone::Rules {
  absl::TimeZone zone;
};

std::optional<TimeZone> TimeZone::load(std::string_view name) {
  // Abseil would also read a path, or this machine's "localtime", which differ between processes.
  const auto is_name_character = [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '/' || byte == '_' || byte == '-' || byte == '+';
  };
  Rules rules;
  if (name.empty() || !absl::ascii_isupper(name.front()) ||
      !std::ranges::all_of(name, is_name_character) ||
      !absl::LoadTimeZone(std::string(name), &rules.zone)) {
    return std::nullopt;
  }
  TimeZone zone;
  zone.rules_ = std::make_shared<Rules>(rules);
  return zone;
}

int64_t TimeZone::to_instant(int64_t wall_seconds) const {
  if (!rules_) {
    return wall_seconds;
  }
  return absl::ToUnixSeconds(rules_->zone.At(absl::CivilSecond(1970) + wall_seconds).pre);
}

std::optional<int64_t> parse_timestamp(std::string_view text, const TimeZone& zone) {
  TimeReader reader(text);
  int64_t seconds = read_date_in_seconds(reader);
  int64_t fraction = 0;
  std::optional<int64_t> offset;
  if (reader.accept("Tt ") != 0) {
    const int hour = reader.number(1, 2, 23);
    reader.require(reader.accept(":") != 0);
    seconds += reader.number(2, 2, 59) * 60;
    if (reader.accept(":") != 0) {
      seconds += reader.number(2, 2, 59);
      if (reader.accept(".") != 0) {
        fraction = reader.fraction_in_microseconds();
      }
    }
    seconds += apply_half_of_day(reader, hour) * 3600;
    offset = read_offset_in_seconds(reader);
  }
  if (!reader.succeeded()) {
    return std::nullopt;
  }
  const int64_t instant = offset ? seconds - *offset : zone.to_instant(seconds);
  return instant * kMicrosecondsPerSecond + fraction;
}

std::string format_timestamp(int64_t microseconds) {
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*SZ", absl::FromUnixMicros(microseconds),
                          absl::UTCTimeZone());
}

}  // namespace riffle
