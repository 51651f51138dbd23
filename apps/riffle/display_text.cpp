#include "display_text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include "model/json.h"
#include "model/text.h"

namespace riffle::cli {
namespace {

bool is_control(int32_t code_point) {
  const utf8proc_property_t& property = *utf8proc_get_property(code_point);
  const bool changes_direction = (code_point >= 0x202A && code_point <= 0x202E) ||
                                 (code_point >= 0x2066 && code_point <= 0x2069);
  return property.category == UTF8PROC_CATEGORY_CC || property.category == UTF8PROC_CATEGORY_ZL ||
         property.category == UTF8PROC_CATEGORY_ZP || changes_direction;
}

size_t take_width(std::string_view& text) {
  return utf8proc_charwidth(static_cast<int32_t>(take_code_point(text)));
}

void append_indented(std::string& out, const Json& value, size_t indent) {
  if (value.children.empty()) {
    out += value.source;
    return;
  }
  const bool is_object = value.kind == JsonKind::object;
  out += is_object ? '{' : '[';
  for (const Json& child : value.children) {
    out.append(&child == value.children.data() ? "\n" : ",\n").append(indent + 2, ' ');
    if (is_object) {
      out.append(to_json_string(child.key)).append(": ");
    }
    append_indented(out, child, indent + 2);
  }
  out.append("\n").append(indent, ' ').append(is_object ? "}" : "]");
}

}  // namespace

std::string harmless(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    int32_t code_point = 0;
    const ssize_t size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                          static_cast<ssize_t>(text.size()), &code_point);
    if (size < 0) {
      shown += fmt::format("\\x{:02x}", static_cast<uint8_t>(text.front()));
    } else if (const size_t named = std::string_view("\n\r\t").find(text.front()); named < 3) {
      shown.append("\\").append(1, "nrt"[named]);
    } else if (is_control(code_point)) {
      shown += fmt::format("\\u{:04x}", code_point);
    } else {
      shown += text.substr(0, size);
    }
    text.remove_prefix(size < 0 ? 1 : size);
  }
  return shown;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    width += take_width(text);
  }
  return width;
}

std::string shortened(std::string_view text, size_t width) {
  if (display_width(text) <= width) {
    return std::string(text);
  }
  size_t kept = 0;
  std::string_view rest = text;
  for (size_t used = take_width(rest); used < width; used += take_width(rest)) {
    kept = text.size() - rest.size();
  }
  return std::string(text.substr(0, kept)) + "…";
}

std::string with_commas(uint64_t number) {
  if (number < 1000) {
    return std::to_string(number);
  }
  return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string indented_json(std::string_view json) {
  JsonParser parser;
  std::string out;
  append_indented(out, parser.parse(json, ErrorCode::internal), 0);
  return out;
}

}  // namespace riffle::cli
