#pragma once

#include <utility>

#include "io/record_source.h"
#include "io/text_reader.h"

namespace riffle::io {

// JSON Lines, a JSON array, or objects one after another. Records are passed on as written.
class JsonSource : public RecordSource {
 public:
  JsonSource(TextReader text, Reporter reporter)
      : text_(std::move(text)), reporter_(std::move(reporter)) {}

  std::string infer_schema(const std::optional<std::string>& id) override;
  void read(const Schema& schema, RecordSink& sink) override;

 private:
  void split(TextReader::Pass pass, RecordSink& sink);

  TextReader text_;
  Reporter reporter_;
};

}  // namespace riffle::io
