#include "http/record_body.h"

#include <fmt/core.h>

#include <algorithm>

#include "http/problem.h"
#include "model/text.h"

namespace riffle::http {
namespace {

// Where the first of `stops` is that lies outside all strings and brackets, or else the size.
size_t find_outside_values(std::string_view text, std::string_view stops) {
  size_t depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (in_string) {
      at += byte == '\\' ? 1 : 0;
      in_string = byte != '"';
    } else if (depth == 0 && stops.find(byte) != std::string_view::npos) {
      return at;
    } else if (byte == '"') {
      in_string = true;
    } else if (byte == '{' || byte == '[') {
      ++depth;
    } else if ((byte == '}' || byte == ']') && depth > 0) {
      --depth;
    }
  }
  return text.size();
}

void add_record(std::vector<std::string_view>& records, std::string_view record) {
  if (records.size() == kMaxRecordsPerRequest) {
    throw Problem(413, "limit_exceeded",
                  fmt::format("the body is over the limit of {} records", kMaxRecordsPerRequest));
  }
  records.push_back(record);
}

std::vector<std::string_view> split_lines(std::string_view body) {
  std::vector<std::string_view> records;
  while (!body.empty()) {
    const std::string_view line = body.substr(0, body.find('\n'));
    add_record(records, line);
    body = trimmed(body.substr(line.size()));
  }
  return records;
}

// `elements` is what lies between the brackets.
std::vector<std::string_view> split_elements(std::string_view elements) {
  std::vector<std::string_view> records;
  for (bool has_more = !elements.empty(); has_more;) {
    const size_t comma = find_outside_values(elements, ",");
    add_record(records, trimmed(elements.substr(0, comma)));
    has_more = comma < elements.size();
    elements.remove_prefix(std::min(comma + 1, elements.size()));
  }
  return records;
}

// Where the bracket that `text` starts with is closed, or else the size.
size_t find_closing(std::string_view text) {
  return 1 + find_outside_values(text.substr(1), text.front() == '[' ? "]" : "}");
}

}  // namespace

std::vector<std::string_view> split_records(std::string_view body) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  body = trimmed(body.substr(body.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  if (body.empty()) {
    throw Problem(400, "invalid_request", "send one record, an array of records or JSON Lines");
  }
  const size_t first_line_size = std::min(body.find('\n'), body.size());
  if (body.starts_with('[')) {
    const size_t closing = find_closing(body);
    if (closing == body.size() - 1) {
      return split_elements(trimmed(body.substr(1, closing - 1)));
    }
    if (closing >= first_line_size) {
      throw Problem(400, "invalid_request", "the array does not end where the body does");
    }
  }
  // A record laid out over several lines stays whole even if it is broken: one of its lines could
  // pass for a record.
  if (body.starts_with('{') &&
      (trimmed(body.substr(0, first_line_size)) == "{" || find_closing(body) == body.size() - 1)) {
    return {body};
  }
  return split_lines(body);
}

}  // namespace riffle::http
