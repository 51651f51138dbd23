#include "archive/row_inserter.h"

#include <fmt/core.h>

namespace riffle::archive {

RowInserter::RowInserter(sql::Connection& connection, const Tables& tables)
    : connection_(connection),
      tables_(tables),
      records_{fmt::format("INSERT INTO {} VALUES ", tables.records())},
      lists_{fmt::format("INSERT INTO {} VALUES ", tables.lists())} {}

void RowInserter::add(Stay stay, const store::StoredRecord& record, const Row& row) {
  const Schema& schema = tables_.schema();
  Statement& values = records_.rows;
  values.add("(").bind_number(stay.shard).add(",").bind(stay.born).add(",").bind(stay.died);
  values.add(",").bind_number(record.version);
  const auto add_start = [&](std::optional<std::string_view> value, size_t bytes) {
    value ? values.add(",").bind_bytes(value->substr(0, bytes)) : values.add(",NULL");
  };

  for (Column column = 0; column < schema.fields().size(); ++column) {
    if (!schema.field(column).is_list) {
      add_start(row[column].value(), kLongestValue);
      if (tables_.has_head(column)) {
        add_start(row[column].value(), kHeadBytes);
      }
      continue;
    }
    for (size_t place = 0; const std::string_view value : row[column]) {
      Statement& element = lists_.rows;
      element.add("(").bind_bytes(row.id()).add(",").bind(stay.born).add(",").bind_number(column);
      element.add(",").bind_number(place++).add(",").bind_bytes(value);
      end_row(lists_, row.id().size() + value.size());
    }
  }
  values.add(",").bind_bytes(record.json);
  end_row(records_, row.packed().size() + record.json.size());
}

void RowInserter::finish() {
  send(records_);
  send(lists_);
}

void RowInserter::end_row(Insert& insert, size_t bytes) {
  constexpr size_t kEnoughBytes = size_t{1} << 20;
  constexpr size_t kEnoughParameters = 8192;
  insert.rows.add("),");
  insert.bytes += bytes;
  if (insert.bytes >= kEnoughBytes || insert.rows.parameters.size() >= kEnoughParameters) {
    send(insert);
  }
}

void RowInserter::send(Insert& insert) {
  Statement& rows = insert.rows;
  if (rows.text.empty()) {
    return;
  }
  rows.text.pop_back();
  rows.text.insert(0, insert.start);
  rows.add(tables_.dialect() == sql::Dialect::postgres ? " ON CONFLICT DO NOTHING"
                                                       : " ON DUPLICATE KEY UPDATE born = born");
  rows.execute(connection_);
  rows = {};
  insert.bytes = 0;
}

}  // namespace riffle::archive
