#include "terminal.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>

#include "descriptor.h"
#include "display_text.h"
#include "model/text.h"

namespace riffle::cli {
namespace {

std::atomic<bool> is_bar_shown = false;

void erase_bar() {
  if (is_bar_shown.exchange(false)) {
    std::fputs("\r\x1B[K", stderr);
  }
}

}  // namespace

void print(std::string_view text) {
  erase_bar();
  while (!text.empty()) {
    const auto written = static_cast<int>(write(STDOUT_FILENO, text.data(), text.size()));
    text.remove_prefix(checked(written, "write to standard output"));
  }
}

void print_line(std::string_view text) {
  print(std::string(text) + '\n');
}

void tell(std::string_view message) {
  erase_bar();
  std::fputs(fmt::format("riffle: {}\n", harmless(message)).c_str(), stderr);
}

void point_into(std::string_view filter, size_t position) {
  constexpr size_t kContext = 48;  // Characters on each side.
  if (filter.empty() || !is_utf8(filter)) {
    return;
  }
  for (; position > kContext; --position) {
    take_code_point(filter);
  }
  std::string_view rest = filter;
  for (; position > 1 && !rest.empty(); --position) {
    take_code_point(rest);
  }
  const std::string before = harmless(filter.substr(0, filter.size() - rest.size()));
  const std::string picture =
      fmt::format("  {}{}\n  {}^\n", before, shortened(harmless(rest), kContext),
                  std::string(display_width(before), ' '));
  std::fputs(picture.c_str(), stderr);
}

void show_progress(std::string_view activity, std::optional<double> fraction) {
  constexpr size_t kBarWidth = 30;
  constexpr std::chrono::milliseconds kInterval(100);
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  static auto last_drawn = std::chrono::steady_clock::now();
  const auto now = std::chrono::steady_clock::now();
  if (!is_terminal || now - last_drawn < kInterval) {
    return;
  }
  last_drawn = now;

  std::string line = fmt::format("\r\x1B[K{}", activity);
  if (fraction) {
    const double done = std::clamp(*fraction, 0.0, 1.0);
    const std::string bar(static_cast<size_t>(done * kBarWidth), '#');
    line += fmt::format(" [{:<{}}] {:3.0f}%", bar, kBarWidth, done * 100);
  } else {
    line += fmt::format(" {}", "|/-\\"[now.time_since_epoch() / kInterval % 4]);
  }
  std::fputs(line.c_str(), stderr);
  is_bar_shown = true;
}

std::optional<size_t> terminal_width() {
  constexpr size_t kUsualWidth = 80;
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) {
    return std::nullopt;
  }
  return size.ws_col > 0 ? size.ws_col : kUsualWidth;
}

std::string without_credentials(std::string_view text) {
  const size_t scheme_end = text.find("://");
  const size_t at = text.rfind('@');
  if (scheme_end == std::string_view::npos || at == std::string_view::npos || at < scheme_end) {
    return std::string(text);
  }
  return fmt::format("{}://{}", text.substr(0, scheme_end), text.substr(at + 1));
}

}  // namespace riffle::cli
