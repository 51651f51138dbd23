#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace riffle {

class TimeZone {
 public:
  // UTC.
  TimeZone() = default;

  // An IANA name such as "Asia/Shanghai".
  static std::optional<TimeZone> load(std::string_view name);

  // The instant at which clocks here show `wall_seconds`, both counted from 1970. A time that a
  // clock change skips or repeats is read with the offset from before the change.
  int64_t to_instant(int64_t wall_seconds) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

// Microseconds since 1970, or nothing if `text` is no time. `zone` applies if it has no offset.
std::optional<int64_t> parse_timestamp(std::string_view text, const TimeZone& zone);

// RFC 3339, in UTC.
std::string format_timestamp(int64_t microseconds);

}  // namespace riffle
