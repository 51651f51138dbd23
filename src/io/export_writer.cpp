#include "io/export_writer.h"

#include <vector>

#include "io/csv_export.h"
#include "model/json.h"
#include "model/schema.h"

namespace riffle::io {
namespace {

std::vector<std::string> expected_columns(const Collection& collection, const Query& query) {
  if (query.fields) {
    return *query.fields;
  }
  const Schema schema = Schema::parse(collection.describe().schema);
  std::vector<std::string> names;
  for (Column column = 0; column < schema.created_column(); ++column) {
    names.push_back(schema.field(column).name);
  }
  return names;
}

}  // namespace

ExportWriter::ExportWriter(const Collection& collection, const Query& query, ExportFormat format)
    : records_(collection.export_records(query)) {
  if (format == ExportFormat::csv) {
    csv_ = std::make_unique<CsvExport>(expected_columns(collection, query));
  }
}

ExportWriter::ExportWriter(ExportWriter&&) noexcept = default;
ExportWriter& ExportWriter::operator=(ExportWriter&&) noexcept = default;
ExportWriter::~ExportWriter() = default;

bool ExportWriter::append_next(std::string& out) {
  if (csv_) {
    return csv_->append_next(records_, out);
  }
  const std::vector<std::string> batch = records_.next();
  for (const std::string& record : batch) {
    const bool has_line_ends =
        record.find('\n') != std::string::npos || record.find('\r') != std::string::npos;
    out += has_line_ends ? std::string_view(minified(record)) : record;
    out += '\n';
  }
  return !batch.empty();
}

}  // namespace riffle::io
