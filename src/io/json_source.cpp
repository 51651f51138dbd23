#include "io/json_source.h"

#include "io/inference.h"
#include "io/json_splitter.h"
#include "model/json.h"
#include "model/text.h"

namespace riffle::io {
namespace {

class InferringSink : public RecordSink {
 public:
  explicit InferringSink(Inference& inference) : inference_(inference) {}

  void add(Place place, std::string_view json) override {
    try {
      const Json& record = parser_.parse(json, ErrorCode::invalid_record);
      if (record.kind != JsonKind::object) {
        return refuse(place, "a record must be a JSON object");
      }
      inference_.add_record(record);
    } catch (const Error& error) {
      refuse(place, std::string(is_utf8(json) ? error.what() : kNotUtf8));
    }
  }

  void refuse(Place place, std::string cause) override { inference_.skip(place, cause); }

 private:
  Inference& inference_;
  JsonParser parser_;
};

}  // namespace

std::string JsonSource::infer_schema(const std::optional<std::string>& id) {
  Inference inference(id);
  InferringSink sink(inference);
  split(TextReader::Pass::first_of_two, sink);
  return inference.schema(reporter_);
}

void JsonSource::read(const Schema& /*schema*/, RecordSink& sink) {
  split(TextReader::Pass::last, sink);
}

void JsonSource::split(TextReader::Pass pass, RecordSink& sink) {
  JsonSplitter splitter(JsonSplitter::framing_of(text_.sample()), sink);
  text_.read(pass, [&](std::string_view block) { splitter.feed(block); });
  splitter.finish();
}

}  // namespace riffle::io
