#include "text_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "display_text.h"

namespace riffle::cli {
namespace {

constexpr size_t kColumnGap = 2;

void end_table_line(std::string& text) {
  text.erase(text.find_last_not_of(' ') + 1);
  text += '\n';
}

}  // namespace

TextTable::TextTable(const std::vector<std::string>& header) : columns_(header.size()) {
  for (const std::string& name : header) {
    add_cell(name, true);
  }
}

void TextTable::add_cell(std::string_view text, bool is_number) {
  Column& column = columns_[cells_.size() % columns_.size()];
  cells_.push_back(harmless(text));
  column.width = std::max(column.width, display_width(cells_.back()));
  column.has_text = column.has_text || (!is_number && !text.empty());
}

std::string TextTable::render(std::optional<size_t> width) const {
  const std::vector<size_t> widths = fitted_widths(width);
  std::string text;
  for (size_t index = 0; index < cells_.size(); ++index) {
    const size_t column = index % columns_.size();
    if (column < widths.size()) {
      const std::string cell = shortened(cells_[index], widths[column]);
      const std::string padding(widths[column] - display_width(cell), ' ');
      text += columns_[column].has_text ? cell + padding : padding + cell;
      text.append(kColumnGap, ' ');
    }
    if (column + 1 == columns_.size()) {
      end_table_line(text);
    }
    if (index + 1 != columns_.size()) {
      continue;
    }
    for (const size_t rule : widths) {
      text.append(rule, '-').append(kColumnGap, ' ');
    }
    end_table_line(text);
  }
  if (widths.size() == columns_.size()) {
    return text;
  }
  return text + fmt::format("({} of {} columns fit; see --fields and --json)\n", widths.size(),
                            columns_.size());
}

// Numbers are never cut, and text not below the width at which it says anything.
std::vector<size_t> TextTable::fitted_widths(std::optional<size_t> width) const {
  constexpr size_t kNarrowest = 16;
  std::vector<size_t> widths;
  widths.reserve(columns_.size());
  for (const Column& column : columns_) {
    widths.push_back(column.width);
  }
  if (!width) {
    return widths;
  }
  const auto fits = [&] {
    const size_t gaps = (widths.size() - 1) * kColumnGap;
    return std::accumulate(widths.begin(), widths.end(), gaps) <= *width;
  };
  for (size_t cap = *width; cap >= kNarrowest && !fits(); --cap) {
    for (size_t column = 0; column < widths.size(); ++column) {
      if (columns_[column].has_text) {
        widths[column] = std::min(widths[column], cap);
      }
    }
  }
  while (widths.size() > 1 && !fits()) {
    widths.pop_back();
  }
  return widths;
}

}  // namespace riffle::cli
