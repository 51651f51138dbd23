#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv_parser.h"

namespace riffle::io {

struct SampleRow {
  uint64_t line = 0;
  std::vector<std::string> cells;  // Trimmed, and without the empty ones at the end.
  size_t width = 0;                // With those.
  std::string fault;
};

// The first rows of a table, from which its layout is worked out.
struct CsvSample {
  // Without a `delimiter`, takes the one that an Excel `sep=` line names, or else whichever of
  // comma, semicolon, tab and bar splits most rows alike. A tie throws `invalid_request`.
  static CsvSample read(std::string_view text, std::optional<char> delimiter, Quoting quoting);

  // The number of cells that most rows fill.
  size_t usual_extent() const;

  CsvDialect dialect;
  std::vector<SampleRow> rows;
};

}  // namespace riffle::io
