#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace riffle::cli {

// Rows of any text in aligned columns, under a header.
class TextTable {
 public:
  explicit TextTable(const std::vector<std::string>& header);

  // Cells fill the rows from left to right. A column of nothing but numbers aligns to the right.
  void add_cell(std::string_view text, bool is_number);

  // To fit `width`, the widest columns are cut, and then the last ones left out.
  std::string render(std::optional<size_t> width) const;

 private:
  struct Column {
    size_t width = 0;
    bool has_text = false;
  };

  std::vector<size_t> fitted_widths(std::optional<size_t> width) const;

  std::vector<Column> columns_;
  std::vector<std::string> cells_;  // The header's first.
};

}  // namespace riffle::cli
