#include "io/csv_export.h"

#include <algorithm>
#include <array>

#include "io/text_reader.h"
#include "model/text.h"

namespace riffle::io {
namespace {

bool could_run_as_formula(std::string_view text) {
  static constexpr std::array<std::string_view, 8> kStarts = {"=",  "+",  "-",  "@",
                                                              "＝", "＋", "－", "＠"};
  if (is_json_number(text)) {
    return false;
  }
  const std::string_view visible = trimmed(text);
  return text.starts_with('\t') || text.starts_with('\r') ||
         std::ranges::any_of(kStarts, [&](auto start) { return visible.starts_with(start); });
}

// Semicolons and tabs are quoted too, because some locales split rows at them.
void append_text_cell(std::string& out, std::string_view text) {
  const bool needs_quotes = std::ranges::any_of(text, [](char byte) {
    return byte == ',' || byte == '"' || byte == ';' || static_cast<unsigned char>(byte) < ' ';
  });
  if (needs_quotes) {
    out += '"';
  }
  if (could_run_as_formula(text)) {
    out += '\'';
  }
  for (size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
    out.append(text.substr(0, quote)).append("\"\"");
    text.remove_prefix(quote + 1);
  }
  out += text;
  if (needs_quotes) {
    out += '"';
  }
}

}  // namespace

bool CsvExport::append_next(Export& records, std::string& out) {
  if (!spool_) {
    spool(records);
    append_header(out);
    return true;
  }
  for (size_t end = unwritten_.find('\0'); end == std::string::npos; end = unwritten_.find('\0')) {
    if (spool_->read(unwritten_, size_t{256} << 10) == 0) {
      return false;
    }
  }
  std::string_view rest = unwritten_;
  for (size_t end = rest.find('\0'); end != std::string_view::npos; end = rest.find('\0')) {
    append_row(out, rest.substr(0, end));
    rest.remove_prefix(end + 1);
  }
  unwritten_.erase(0, unwritten_.size() - rest.size());
  return true;
}

void CsvExport::spool(Export& records) {
  constexpr size_t kSpreadsheetColumns = 16384;
  spool_ = File::temporary();
  for (auto batch = records.next(); !batch.empty(); batch = records.next()) {
    for (const std::string& record : batch) {
      if (table_.row(record).size() > kSpreadsheetColumns) {
        throw Error(ErrorCode::limit_exceeded,
                    "the records need more than a spreadsheet's 16,384 columns; choose some "
                    "fields, or export JSON Lines");
      }
      spool_->write({record.c_str(), record.size() + 1});
    }
  }
  spool_->seek(0);
  for (const std::string& name : expected_columns_) {
    table_.ensure_column(name);
  }
}

void CsvExport::append_header(std::string& out) const {
  out += kByteOrderMark;
  for (const std::string& name : table_.columns()) {
    if (&name != &table_.columns().front()) {
      out += ',';
    }
    append_text_cell(out, name);
  }
  out += "\r\n";
}

void CsvExport::append_row(std::string& out, std::string_view record) {
  const std::vector<const Json*>& row = table_.row(record);
  for (size_t column = 0; column < row.size(); ++column) {
    if (column > 0) {
      out += ',';
    }
    if (row[column] == nullptr) {
      continue;
    }
    if (row[column]->kind == JsonKind::number) {
      out += row[column]->text;
    } else {
      append_text_cell(out, row[column]->text);
    }
  }
  out += "\r\n";
}

}  // namespace riffle::io
