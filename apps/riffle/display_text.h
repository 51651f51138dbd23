#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace riffle::cli {

// `text` with escapes for whatever a terminal would act on, and for bytes that are not UTF-8.
std::string harmless(std::string_view text);

// The columns that harmless text takes: two for a Chinese character, none for a combining mark.
size_t display_width(std::string_view text);

// Harmless text, cut with an ellipsis if it takes more than `width` columns.
std::string shortened(std::string_view text, size_t width);

// "1,977".
std::string with_commas(uint64_t number);

// Valid JSON, indented.
std::string indented_json(std::string_view json);

}  // namespace riffle::cli
