#include "io/csv_parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

#include "io/text_reader.h"
#include "model/limits.h"
#include "model/text.h"

namespace riffle::io {
namespace {

constexpr unsigned char kLenient = CSV_REPALL_NL;
constexpr unsigned char kStrict = CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI;

uint64_t count_line_ends(std::string_view text) {
  const char line_end = text.find('\n') != std::string_view::npos ? '\n' : '\r';
  return text.find(line_end) == std::string_view::npos ? 0 : std::ranges::count(text, line_end);
}

}  // namespace

CsvParser::CsvParser(CsvDialect dialect, Handler handler)
    : dialect_(dialect), handler_(std::move(handler)) {
  start();
}

void CsvParser::start() {
  csv_init(&parser_, kStrict);
  csv_set_delim(&parser_, dialect_.delimiter);
  if (dialect_.quoting == Quoting::off) {
    csv_set_quote(&parser_, 0xFF);  // In no UTF-8 text.
  }
  csv_set_blk_size(&parser_, size_t{256} << 10);
  if (dialect_.is_padded) {
    csv_set_space_func(&parser_, [](unsigned char byte) { return byte == ' ' ? 1 : 0; });
  } else {
    csv_set_space_func(&parser_, [](unsigned char /*byte*/) { return 0; });
  }
}

void CsvParser::feed(std::string_view block) {
  while (!block.empty()) {
    if (skipping_line_) {
      const size_t line_end = block.find_first_of("\r\n");
      if (line_end == std::string_view::npos) {
        return;
      }
      block.remove_prefix(line_end);
      skipping_line_ = false;
    }
    block.remove_prefix(parse(block, kStrict));
    if (block.empty()) {
      break;
    }
    if (parser_.quoted != 0) {
      abandon_row(
          "a quoted cell goes on after its closing quote; write a quote inside one as \"\", "
          "or pass --quotes off");
    } else {
      block.remove_prefix(parse(block.substr(0, 1), kLenient));
    }
  }
  if (text_.size() + parser_.entry_pos > 16 * limits::kRecordBytes) {
    throw Error(ErrorCode::limit_exceeded,
                fmt::format("line {}: the row is larger than a record's limit of 1 MiB, or a quote "
                            "in it is never closed",
                            line_));
  }
}

void CsvParser::finish() {
  csv_set_opts(&parser_, kStrict);
  if (csv_fini(&parser_, on_cell, on_line_end, this) != 0) {
    abandon_row("a quote is never closed, so the rest of the file could not be read");
  }
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

size_t CsvParser::parse(std::string_view bytes, unsigned char options) {
  csv_set_opts(&parser_, options);
  const size_t parsed = csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_line_end, this);
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  if (csv_error(&parser_) == CSV_ENOMEM) {
    throw std::bad_alloc();
  }
  return parsed;
}

void CsvParser::on_cell(void* bytes, size_t size, void* self) {
  auto& parser = *static_cast<CsvParser*>(self);
  parser.text_.append(static_cast<const char*>(bytes), size);
  parser.cell_ends_.push_back(parser.text_.size());
  parser.text_ += ' ';
}

void CsvParser::on_line_end(int terminator, void* self) {
  auto& parser = *static_cast<CsvParser*>(self);
  try {
    if (!parser.failure_) {
      parser.end_row(terminator);
    }
  } catch (...) {
    parser.failure_ = std::current_exception();
  }
}

void CsvParser::end_row(int terminator) {
  const bool completes_crlf = after_carriage_return_ && terminator == '\n' && text_.empty();
  after_carriage_return_ = terminator == '\r';
  if (completes_crlf) {
    return;
  }

  row_.line = line_;
  row_.cells.clear();
  row_.fault = is_utf8(text_) ? std::string_view() : kNotUtf8;
  if (dialect_.delimiter == '\t' && dialect_.quoting == Quoting::unknown &&
      text_.find('\t') != std::string::npos && count_line_ends(text_) > 0) {
    row_.fault =
        "a quoted cell holds tabs and line ends, so it may be several rows; choose with --quotes "
        "off or --quotes on";
  }
  if (row_.fault.empty()) {
    size_t start = 0;
    for (const size_t end : cell_ends_) {
      row_.cells.emplace_back(text_.data() + start, end - start);
      start = end + 1;
    }
  }
  if (!trimmed(text_).empty()) {
    handler_(row_);
  }
  line_ += 1 + count_line_ends(text_);
  text_.clear();
  cell_ends_.clear();
}

void CsvParser::abandon_row(std::string_view fault) {
  text_.append(reinterpret_cast<const char*>(parser_.entry_buf), parser_.entry_pos);
  const uint64_t line_ends = count_line_ends(text_);
  const std::string extent = fmt::format("{} (the row runs to line {})", fault, line_ + line_ends);
  handler_({.line = line_, .cells = {}, .fault = line_ends == 0 ? fault : extent});
  line_ += line_ends;
  text_.clear();
  cell_ends_.clear();
  after_carriage_return_ = false;
  skipping_line_ = true;
  csv_free(&parser_);
  start();
}

}  // namespace riffle::io
