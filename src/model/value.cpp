#include "model/value.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>

#include "model/text.h"

namespace riffle {
namespace {

// Numbers are written in big-endian digits of seven bits.
constexpr int kDigitBits = 7;
constexpr uint64_t kDigitMask = 0x7F;

// An integer's first byte is this plus its number of digits, or if negative this - 1 - that number.
constexpr int kZeroLead = 0x40;

constexpr uint64_t kSignBit = uint64_t{1} << 63;

// A real is its bits, flipped so that they rise with it, without trailing zero digits.
void append_real(std::string& out, double number) {
  uint64_t bits = std::bit_cast<uint64_t>(number == 0 ? 0.0 : number);
  bits = (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
  do {
    out += static_cast<char>(bits >> (64 - kDigitBits));
    bits <<= kDigitBits;
  } while (bits != 0);
}

double decode_real(std::string_view value) {
  uint64_t bits = 0;
  for (auto digit = value.rbegin(); digit != value.rend(); ++digit) {
    bits = bits >> kDigitBits | static_cast<uint64_t>(*digit) << (64 - kDigitBits);
  }
  return std::bit_cast<double>((bits & kSignBit) != 0 ? bits ^ kSignBit : ~bits);
}

template <typename Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return number;
}

}  // namespace

std::string_view to_string(Type type) {
  constexpr std::string_view kNames[] = {"text", "keyword", "int", "float", "bool", "timestamp"};
  return kNames[static_cast<size_t>(type)];
}

std::string_view expected_form(Type type) {
  constexpr std::string_view kForms[] = {
      "a string", "a string",      "a 64-bit integer",
      "a number", "true or false", "a time such as \"2026-03-01\" or \"2026-03-01T08:00:00+08:00\"",
  };
  return kForms[static_cast<size_t>(type)];
}

bool append_value(std::string& out, Type type, Scalar scalar, const TimeZone& zone) {
  const bool is_quoted = scalar.kind == JsonKind::string;
  switch (type) {
    case Type::text:
      if (is_quoted) {
        append_folded(out, scalar.text);
      }
      return is_quoted;
    case Type::keyword:
      if (is_quoted) {
        out += scalar.text;
      }
      return is_quoted;
    case Type::integer: {
      const std::optional<int64_t> number = parse_integer(scalar.text);
      if (number) {
        append_integer(out, *number);
      }
      return number.has_value();
    }
    case Type::real: {
      const std::optional<double> number = parse_real(scalar.text);
      if (number) {
        append_real(out, *number);
      }
      return number.has_value();
    }
    case Type::boolean: {
      const std::optional<bool> truth = parse_boolean(scalar.text);
      if (truth) {
        out += *truth ? 't' : 'f';
      }
      return truth.has_value();
    }
    case Type::timestamp: {
      const std::optional<int64_t> instant = parse_timestamp(scalar.text, zone);
      if (instant) {
        append_integer(out, *instant);
      }
      return instant.has_value();
    }
  }
  return false;
}

std::string value_to_json(Type type, std::string_view value) {
  switch (type) {
    case Type::integer:
      return std::to_string(decode_integer(value));
    case Type::real:
      return fmt::format("{}", decode_real(value));
    case Type::boolean:
      return value == "t" ? "true" : "false";
    case Type::timestamp:
      return to_json_string(format_timestamp(decode_integer(value)));
    case Type::text:
    case Type::keyword:
      break;
  }
  return to_json_string(value);
}

void append_integer(std::string& out, int64_t number) {
  const auto bits = static_cast<uint64_t>(number);
  const auto width = static_cast<int>(std::bit_width(number < 0 ? ~bits : bits));
  const int digits = (width + kDigitBits - 1) / kDigitBits;
  out += static_cast<char>(number < 0 ? kZeroLead - 1 - digits : kZeroLead + digits);
  for (int digit = digits - 1; digit >= 0; --digit) {
    out += static_cast<char>(bits >> (digit * kDigitBits) & kDigitMask);
  }
}

int64_t decode_integer(std::string_view value) {
  uint64_t bits = value.front() < kZeroLead ? ~uint64_t{0} : 0;
  for (const char digit : value.substr(1)) {
    bits = bits << kDigitBits | static_cast<uint64_t>(digit);
  }
  return static_cast<int64_t>(bits);
}

std::optional<int64_t> parse_integer(std::string_view text) {
  // Python and spreadsheets write whole numbers as 42.0.
  const size_t last_significant = text.find_last_not_of('0');
  if (last_significant + 1 < text.size() && last_significant != std::string_view::npos &&
      text[last_significant] == '.') {
    text = text.substr(0, last_significant);
  }
  return parse_whole_text<int64_t>(text);
}

std::optional<double> parse_real(std::string_view text) {
  const std::optional<double> number = parse_whole_text<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<bool> parse_boolean(std::string_view text) {
  if (text == "1" || equals_ignoring_ascii_case(text, "true")) {
    return true;
  }
  if (text == "0" || equals_ignoring_ascii_case(text, "false")) {
    return false;
  }
  return std::nullopt;
}

}  // namespace riffle
