#include "sql/transaction.h"

#include <exception>

namespace riffle::sql {

Transaction::Transaction(Connection& connection, Kind kind) : connection_(connection) {
  const std::string mode = kind == Kind::write ? "ISOLATION LEVEL READ COMMITTED"
                                               : "ISOLATION LEVEL REPEATABLE READ, READ ONLY";
  if (connection.dialect() == Dialect::mysql) {
    connection.execute("SET TRANSACTION " + mode);
    connection.execute("START TRANSACTION");
  } else {
    connection.execute("START TRANSACTION " + mode);
  }
}

Transaction::~Transaction() {
  try {
    if (is_open_) {
      connection_.execute("ROLLBACK");
    }
  } catch (const std::exception&) {
    connection_.close();
  }
}

void Transaction::commit() {
  connection_.execute("COMMIT");
  is_open_ = false;
}

}  // namespace riffle::sql
