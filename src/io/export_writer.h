#pragma once

#include <memory>
#include <string>

#include "riffle/collection.h"

namespace riffle::io {

class CsvExport;

enum class ExportFormat {
  json_lines,  // Lossless.
  csv,         // For spreadsheets.
};

// Every match of a query as the bytes of a file, a piece at a time. Not thread-safe.
class ExportWriter {
 public:
  // Throws for a bad query. Uses what Collection::export_records does.
  ExportWriter(const Collection& collection, const Query& query, ExportFormat format);
  ExportWriter(ExportWriter&&) noexcept;
  ExportWriter& operator=(ExportWriter&&) noexcept;
  ~ExportWriter();

  // Appends the next piece, or returns false at the end. A CSV header names every member of every
  // record, so the first piece of one comes only when all have been read into a temporary file.
  bool append_next(std::string& out);

 private:
  Export records_;
  std::unique_ptr<CsvExport> csv_;
};

}  // namespace riffle::io
