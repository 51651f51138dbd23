#pragma once

#include <csv.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/notation.h"

namespace riffle::io {

struct CsvDialect {
  char delimiter = ',';
  bool is_padded = false;  // Spaces around delimiters are layout, and not part of the cells.
  Quoting quoting = Quoting::unknown;
};

struct CsvRow {
  uint64_t line = 0;  // On which it starts.
  std::vector<std::string_view> cells;
  std::string_view fault;  // If not empty, why it could not be read. It then has no cells.
};

// RFC 4180 by way of libcsv, with any line ends, and with quotes allowed inside unquoted cells.
// Rows whose cells are all blank are skipped. A broken row costs only the rest of its line.
class CsvParser {
 public:
  // The row lives only for the call.
  using Handler = std::function<void(const CsvRow& row)>;

  CsvParser(CsvDialect dialect, Handler handler);
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  void feed(std::string_view block);
  void finish();

 private:
  static void on_cell(void* bytes, size_t size, void* self);
  static void on_line_end(int terminator, void* self);

  void start();
  size_t parse(std::string_view bytes, unsigned char options);
  void end_row(int terminator);
  void abandon_row(std::string_view fault);

  CsvDialect dialect_;
  Handler handler_;
  csv_parser parser_{};
  std::exception_ptr failure_;  // The handler's, which must not unwind through C.

  uint64_t line_ = 1;
  bool after_carriage_return_ = false;
  bool skipping_line_ = false;
  std::string text_;  // The row's cells so far, each followed by one byte.
  std::vector<size_t> cell_ends_;
  CsvRow row_;
};

}  // namespace riffle::io
