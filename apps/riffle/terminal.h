#pragma once

// Results go to standard output, and all else to standard error.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace riffle::cli {

// Writes a result. Throws if it cannot, so that a full disk does not pass for success.
void print(std::string_view text);
void print_line(std::string_view text);

// Writes one line of news or an error, safely whatever it quotes. Thread-safe.
void tell(std::string_view message);

// Shows `filter` with a caret under its character at `position`, counted from 1.
void point_into(std::string_view filter, size_t position);

// Redraws the progress bar, at a terminal and not too often. Any other output erases it.
void show_progress(std::string_view activity, std::optional<double> fraction);

// The columns of standard output, if that is a terminal.
std::optional<size_t> terminal_width();

// `text` without the user and password of any URL in it.
std::string without_credentials(std::string_view text);

}  // namespace riffle::cli
