#pragma once

#include "sql/connection.h"

namespace riffle::sql {

// Rolls back unless it is committed. Its connection must outlive it.
class Transaction {
 public:
  enum class Kind {
    write,     // READ COMMITTED.
    snapshot,  // READ ONLY. Every statement sees the database as the first one did.
  };

  Transaction(Connection& connection, Kind kind);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  // No statement of the transaction may have failed. If this throws, it may still have committed.
  void commit();

 private:
  Connection& connection_;
  bool is_open_ = true;
};

}  // namespace riffle::sql
