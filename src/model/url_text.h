#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace riffle {

// Removes the text up to and including the first `separator`, or all of it, and returns it without.
std::string_view take_until(std::string_view& text, std::string_view separator);

// Nothing if a % is not followed by two hexadecimal digits.
std::optional<std::string> percent_decoded(std::string_view text);

// Whether it holds only what a host name or an IP address can. A password seldom does.
bool is_host(std::string_view text, bool is_in_brackets);

}  // namespace riffle
