#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/file.h"
#include "io/flat_table.h"
#include "riffle/collection.h"

namespace riffle::io {

// CSV as spreadsheets want it: with a byte order mark and CRLF, and no cell that runs as a formula.
class CsvExport {
 public:
  // The header has `expected_columns` even if no record does.
  explicit CsvExport(std::vector<std::string> expected_columns)
      : expected_columns_(std::move(expected_columns)) {}

  // As ExportWriter::append_next.
  bool append_next(Export& records, std::string& out);

 private:
  void spool(Export& records);
  void append_header(std::string& out) const;
  void append_row(std::string& out, std::string_view record);

  std::vector<std::string> expected_columns_;
  FlatTable table_;
  std::optional<File> spool_;  // The records, each followed by a NUL, which JSON cannot hold.
  std::string unwritten_;
};

}  // namespace riffle::io
