#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "archive/statement.h"
#include "archive/tables.h"
#include "model/row.h"
#include "sql/connection.h"
#include "store/stored_record.h"

namespace riffle::archive {

// Where and when a record is in the archive.
struct Stay {
  size_t shard = 0;
  int64_t born = 0;
  int64_t died = 0;
};

// Inserts records, many to a statement, and passes over those that are there already.
// The connection and the tables must outlive it.
class RowInserter {
 public:
  RowInserter(sql::Connection& connection, const Tables& tables);

  // `row` must fit the tables.
  void add(Stay stay, const store::StoredRecord& record, const Row& row);
  void finish();

 private:
  struct Insert {
    std::string start;
    Statement rows{};
    size_t bytes = 0;
  };

  void end_row(Insert& insert, size_t bytes);
  void send(Insert& insert);

  sql::Connection& connection_;
  const Tables& tables_;
  Insert records_;
  Insert lists_;
};

}  // namespace riffle::archive
