#include "io/file_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/csv_source.h"
#include "io/json_source.h"
#include "io/text_reader.h"
#include "model/text.h"

namespace riffle::io {
namespace {

bool has_extension(std::string_view name, std::string_view extension) {
  return name.size() >= extension.size() &&
         equals_ignoring_ascii_case(name.substr(name.size() - extension.size()), extension);
}

FileFormat format_of(std::string_view name, std::string_view sample) {
  if (has_extension(name, ".csv") || has_extension(name, ".tsv")) {
    return FileFormat::table;
  }
  sample = trimmed(sample);
  const bool is_json = has_extension(name, ".json") || has_extension(name, ".jsonl") ||
                       has_extension(name, ".ndjson") || sample.starts_with('{') ||
                       sample.starts_with('[');
  return is_json ? FileFormat::json : FileFormat::table;
}

// A few damaged lines are refused one by one. But where most lines that are not ASCII are not UTF-8
// either, the others are so only by chance, and would be stored as the wrong characters.
void check_mostly_utf8(std::string_view sample) {
  if (is_utf8(sample)) {
    return;
  }
  uint64_t first_invalid = 0;
  uint64_t invalid = 0;
  uint64_t valid = 0;
  for (uint64_t number = 1; !sample.empty(); ++number) {
    const std::string_view line = sample.substr(0, sample.find('\n'));
    sample.remove_prefix(std::min(line.size() + 1, sample.size()));
    if (is_utf8(line)) {
      valid += count_code_points(line) < line.size() ? 1 : 0;
    } else if (invalid++ == 0) {
      first_invalid = number;
    }
  }
  if (invalid > 1 && invalid > valid) {
    throw Error(ErrorCode::invalid_record, fmt::format("line {}: {}", first_invalid, kNotUtf8));
  }
}

}  // namespace

std::unique_ptr<RecordSource> file_source(File file, FileOptions options,
                                          const Reporter& reporter) {
  const std::string name = file.name();
  TextReader text(std::move(file), options.encoding, reporter);
  if (text.sample().starts_with("PK\x03\x04") || text.sample().starts_with("\x1F\x8B")) {
    throw Error(ErrorCode::invalid_request,
                name + " is a workbook or is compressed; save it as CSV, or unpack it");
  }
  check_mostly_utf8(text.sample());
  if (options.format.value_or(format_of(name, text.sample())) == FileFormat::json) {
    return std::make_unique<JsonSource>(std::move(text), reporter);
  }
  if (!options.delimiter && has_extension(name, ".tsv")) {
    options.delimiter = '\t';
  }
  return std::make_unique<CsvSource>(std::move(text), std::move(options), reporter);
}

}  // namespace riffle::io
