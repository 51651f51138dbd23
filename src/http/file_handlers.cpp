#include <fmt/core.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "http/handlers.h"
#include "http/problem.h"
#include "http/url_query.h"
#include "io/export_writer.h"
#include "io/file_source.h"
#include "io/importer.h"
#include "model/json.h"
#include "model/text.h"

namespace riffle::http {
namespace {

constexpr size_t kMaxListedRefusals = 1000;

io::ExportFormat take_export_format(UrlParameters& parameters) {
  const std::string format = take(parameters, "format").value_or("jsonl");
  if (format != "jsonl" && format != "csv") {
    throw Error(ErrorCode::invalid_request,
                fmt::format("format must be jsonl or csv, not {}", excerpt(format)));
  }
  return format == "csv" ? io::ExportFormat::csv : io::ExportFormat::json_lines;
}

// What an import said as it went, with each entry as JSON.
struct ImportLog {
  io::Reporter reporter() {
    io::Reporter reporter;
    reporter.notice = [this](const std::string& text) { notices.push_back(to_json_string(text)); };
    reporter.refusal = [this](const io::Place& place, const std::string& cause) {
      if (refusals.size() == kMaxListedRefusals) {
        return;
      }
      refusals.push_back(
          fmt::format(R"({{"line":{},"cause":{}}})", place.line, to_json_string(cause)));
    };
    return reporter;
  }

  std::vector<std::string> notices;
  std::vector<std::string> refusals;
};

std::string report_of(const io::ImportResult& result, const ImportLog& log) {
  std::string json;
  const auto append = [&](const std::string& item) { json += item; };
  ObjectWriter object(json);
  object.member("written") += std::to_string(result.written);
  object.member("stale") += std::to_string(result.stale);
  object.member("refused") += std::to_string(result.refused);
  append_array(object.member("errors"), log.refusals, append);
  append_array(object.member("notices"), log.notices, append);
  object.close();
  return json;
}

}  // namespace

Response export_records(Exchange& exchange) {
  UrlParameters parameters = exchange.parameters();
  const io::ExportFormat format = take_export_format(parameters);
  for (const std::string_view name : {"limit", "page", "offset", "after", "before", "around"}) {
    if (take(parameters, name)) {
      throw Error(ErrorCode::invalid_request,
                  fmt::format("an export holds every match, so it takes no {}", excerpt(name)));
    }
  }
  const auto writer = std::make_shared<io::ExportWriter>(
      exchange.collection(), query_from_url(std::move(parameters)), format);
  const bool is_csv = format == io::ExportFormat::csv;
  Response response{.content_type = is_csv ? "text/csv; charset=utf-8" : "application/jsonl"};
  response.add_header("Content-Disposition",
                      fmt::format("attachment; filename*=UTF-8''{}.{}",
                                  percent_encoded(exchange.name), is_csv ? "csv" : "jsonl"));
  response.more = [writer] {
    std::string part;
    while (part.empty() && writer->append_next(part)) {
    }
    return part;
  };
  response.body = response.more();  // A failure this early still gets a problem document.
  if (response.body.empty()) {
    response.more = nullptr;
  }
  return response;
}

Response import_file(Exchange& exchange) {
  UrlParameters parameters = exchange.parameters();
  const std::string file_name = take(parameters, "filename").value_or("the upload");
  const io::FileOptions options{.encoding = take(parameters, "encoding").value_or("")};
  const io::TargetOptions target{.id = take(parameters, "id")};
  refuse_remaining(parameters);

  ImportLog log;
  const io::Reporter reporter = log.reporter();
  const std::unique_ptr<io::RecordSource> source =
      io::file_source(io::File::in_memory(exchange.request.body, file_name), options, reporter);
  io::open_target(exchange.client, exchange.name, *source, target);
  const io::ImportResult result = io::import_records(*source, exchange.collection(), reporter);
  if (result.refused == 0) {
    return {.body = report_of(result, log)};
  }
  const std::string detail = fmt::format("{} refused, {} written", result.refused, result.written);
  return to_response(Problem(422, "invalid_record", detail), report_of(result, log));
}

}  // namespace riffle::http
