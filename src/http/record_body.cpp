#include "http/record_body.h"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "http/problem.h"
#include "io/json_splitter.h"
#include "model/limits.h"
#include "model/text.h"

namespace riffle::http {
namespace {

using io::JsonSplitter;

class Pieces : public io::RecordSink {
 public:
  Pieces(std::string_view body, JsonSplitter::Framing framing) {
    JsonSplitter splitter(framing, *this);
    splitter.feed(std::string(body) + '\n');
    splitter.finish();
  }

  void add(io::Place /*place*/, std::string_view json) override {
    if (records.size() == kMaxRecordsPerRequest) {
      throw Problem(413, "limit_exceeded",
                    fmt::format("the body is over the limit of {} records", kMaxRecordsPerRequest));
    }
    records.emplace_back(json);
  }

  void refuse(io::Place /*place*/, std::string /*cause*/) override { is_cut_short = true; }

  std::vector<std::string> records;
  bool is_cut_short = false;
};

}  // namespace

std::vector<std::string> split_records(std::string_view body) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  body = trimmed(body.substr(body.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  if (body.empty()) {
    throw Problem(400, "invalid_request", "send one record, an array of records or JSON Lines");
  }
  // One record may be laid out over several lines in any way.
  if (body.size() <= limits::kRecordBytes) {
    Pieces whole(body, JsonSplitter::Framing::brackets);
    if (whole.records.size() == 1 && !whole.is_cut_short) {
      return std::move(whole.records);
    }
  }
  Pieces pieces(body, JsonSplitter::framing_of(body));
  if (pieces.is_cut_short) {
    throw Problem(400, "invalid_request",
                  "the body ends inside an array or a record, so nothing was written");
  }
  return std::move(pieces.records);
}

}  // namespace riffle::http
