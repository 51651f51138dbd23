#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv_parser.h"
#include "io/file_source.h"
#include "io/notation.h"
#include "model/schema.h"

namespace riffle::io {

// Where a table's header is, and what its columns are.
struct CsvLayout {
  struct Heading {
    std::string name;  // Empty for a column that has no values either.
    Notation notation;
  };

  // Works it out from the table's first lines, and from `schema` if that is not null. Throws
  // `invalid_request`, naming an option, where they leave a doubt.
  static CsvLayout find(std::string_view text, const FileOptions& options, const Schema* schema,
                        const Reporter& reporter);

  CsvDialect dialect;
  uint64_t header_line = 0;
  std::vector<Heading> headings;
};

// For messages: says that the column at `index`, from 0, needs a name, and how to give it one.
std::string unnamed_column(size_t index);

}  // namespace riffle::io
