#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "io/file.h"
#include "io/notation.h"
#include "io/record_source.h"

namespace riffle::io {

enum class FileFormat {
  table,  // CSV or TSV.
  json,   // An array or JSON Lines.
};

// What is absent here is worked out from the file's name and its first lines.
struct FileOptions {
  std::optional<FileFormat> format{};
  std::string encoding{};  // A name that iconv knows. Empty: UTF-8.

  // For tables.
  std::optional<char> delimiter{};
  Quoting quoting = Quoting::unknown;
  std::optional<uint64_t> header_line{};         // 0: there is no header.
  std::map<size_t, std::string> column_names{};  // By position from 1, in place of the header's.
  Notation notation{};
};

// Reads the start of `file`. An ambiguous file throws `invalid_request`, here or when it is read,
// with the option that settles it.
std::unique_ptr<RecordSource> file_source(File file, FileOptions options = {},
                                          const Reporter& reporter = {});

}  // namespace riffle::io
