#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "io/csv_layout.h"
#include "io/csv_parser.h"
#include "io/file_source.h"
#include "io/record_source.h"
#include "io/text_reader.h"

namespace riffle::io {

// A table with any delimiter. Each row becomes an object keyed by the header.
class CsvSource : public RecordSource {
 public:
  CsvSource(TextReader text, FileOptions options, Reporter reporter)
      : text_(std::move(text)), options_(std::move(options)), reporter_(std::move(reporter)) {}

  std::string infer_schema(const std::optional<std::string>& id) override;
  void read(const Schema& schema, RecordSink& sink) override;

 private:
  using Refuser = std::function<void(Place place, std::string cause)>;

  // Hands over the rows below the header. Those that `accept` gets have a cell for every named
  // column, and values in no other.
  void read_rows(TextReader::Pass pass, const CsvParser::Handler& accept, const Refuser& refuse);

  TextReader text_;
  FileOptions options_;
  Reporter reporter_;
  std::optional<CsvLayout> layout_;
};

}  // namespace riffle::io
