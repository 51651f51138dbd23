#include "model/value.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "model/text.h"

namespace riffle::test {
namespace {

std::optional<std::string> value_of(Type type, std::string_view text) {
  std::string value;
  if (!append_value(value, type, {JsonKind::string, text}, {})) {
    return std::nullopt;
  }
  return value;
}

TEST(Value, OrdersIntegersOfEverySize) {
  std::mt19937_64 random(1);
  const auto draw = [&] { return static_cast<int64_t>(random()) >> random() % 64; };
  for (int i = 0; i < 20'000; ++i) {
    const int64_t left = draw();
    const int64_t right = draw();
    const std::string value = *value_of(Type::integer, std::to_string(left));
    ASSERT_EQ(decode_integer(value), left);
    ASSERT_EQ(value < *value_of(Type::integer, std::to_string(right)), left < right);
  }
}

TEST(Value, OrdersFloatsOfEverySize) {
  std::mt19937_64 random(2);
  const auto draw = [&] {
    const auto number = std::bit_cast<double>(random() << random() % 60);
    return std::isfinite(number) ? number : 0;
  };
  const auto encode = [](double number) {
    char text[32];
    std::snprintf(text, sizeof text, "%.17g", number);
    return *value_of(Type::real, text);
  };
  for (int i = 0; i < 20'000; ++i) {
    const double left = draw();
    const double right = draw();
    ASSERT_EQ(parse_real(value_to_json(Type::real, encode(left))), left);
    ASSERT_EQ(encode(left) < encode(right), left < right);
  }
}

TEST(Value, RefusesWhatWouldChangeOnTheWayIn) {
  for (const char* text : {"", "1.5", "9223372036854775808", "1 ", "0x10", "1.", "true", ".0"}) {
    EXPECT_EQ(value_of(Type::integer, text), std::nullopt) << text;
  }
  for (const char* text : {"", "nan", "inf", "1e999", "1,5"}) {
    EXPECT_EQ(value_of(Type::real, text), std::nullopt) << text;
  }
  EXPECT_EQ(value_of(Type::boolean, "2"), std::nullopt);
  EXPECT_EQ(value_of(Type::integer, "100.00"), value_of(Type::integer, "100"));
}

TEST(Text, FoldsWidthCaseAndCompositionButKeepsAccentsAndJoiners) {
  EXPECT_EQ(folded("ＡＢＣ（阿）Straße ㎒"), "abc(阿)strasse mhz");
  EXPECT_EQ(folded("E\u0301"), "é");
  EXPECT_EQ(folded("ΣΟΦΟΣ"), folded("σοφος"));
  EXPECT_EQ(folded("👩\u200D💻"), "👩\u200D💻");
}

TEST(Text, TakesTheShortCutOnlyWhereFullFoldingAgrees) {
  for (char32_t point = 0x3F00; point < 0xA100; ++point) {
    std::string text = "A";
    append_code_point(text, point);
    ASSERT_EQ(folded(text) + "é", folded(text + "É")) << static_cast<uint32_t>(point);
  }
}

TEST(Timestamp, ReadsEverySpellingOfAnInstant) {
  const TimeZone shanghai = *TimeZone::load("Asia/Shanghai");
  const auto utc = [&](std::string_view text) {
    return format_timestamp(parse_timestamp(text, shanghai).value());
  };
  EXPECT_EQ(utc("2026-03-01T08:00:00+08:00"), "2026-03-01T00:00:00Z");
  EXPECT_EQ(utc("2026-03-01 08:00"), "2026-03-01T00:00:00Z");
  EXPECT_EQ(utc("2026/3/1"), "2026-02-28T16:00:00Z");
  EXPECT_EQ(utc("2026-03-01 00:00:00.1234567-0130"), "2026-03-01T01:30:00.123456Z");
}

TEST(Timestamp, RefusesImpossibleAndAmbiguousTimes) {
  for (const char* text : {"2026-02-29", "2026-13-01", "01/02/2026", "2026-03-01T25:00", "2026-3/1",
                           "1772323200", "2026-03-01T08:00:00+8", ""}) {
    EXPECT_EQ(parse_timestamp(text, {}), std::nullopt) << text;
  }
}

TEST(Timestamp, FollowsDaylightSaving) {
  const TimeZone berlin = *TimeZone::load("Europe/Berlin");
  EXPECT_EQ(parse_timestamp("2026-01-01 12:00", berlin), parse_timestamp("2026-01-01 11:00", {}));
  EXPECT_EQ(parse_timestamp("2026-07-01 12:00", berlin), parse_timestamp("2026-07-01 10:00", {}));
}

}  // namespace
}  // namespace riffle::test
