#pragma once

#include <mysql.h>

#include "sql/shared_library.h"

namespace riffle::sql {

// MariaDB Connector/C, which speaks to MySQL too. Starting it makes the process ignore SIGPIPE.
struct MysqlLibrary : SharedLibrary {
  MysqlLibrary() : SharedLibrary("libmariadb.so.3", "libmariadb3") {
    mysql_server_init(0, nullptr, nullptr);
  }

  RIFFLE_SHARED_FUNCTION(mariadb_field_attr);
  RIFFLE_SHARED_FUNCTION(mariadb_stmt_fetch_fields);
  RIFFLE_SHARED_FUNCTION(mysql_affected_rows);
  RIFFLE_SHARED_FUNCTION(mysql_close);
  RIFFLE_SHARED_FUNCTION(mysql_errno);
  RIFFLE_SHARED_FUNCTION(mysql_error);
  RIFFLE_SHARED_FUNCTION(mysql_free_result);
  RIFFLE_SHARED_FUNCTION(mysql_get_socket);
  RIFFLE_SHARED_FUNCTION(mysql_init);
  RIFFLE_SHARED_FUNCTION(mysql_options);
  RIFFLE_SHARED_FUNCTION(mysql_real_connect);
  RIFFLE_SHARED_FUNCTION(mysql_real_query);
  RIFFLE_SHARED_FUNCTION(mysql_server_init);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_affected_rows);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_bind_param);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_bind_result);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_close);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_errno);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_error);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_execute);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_fetch);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_fetch_column);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_field_count);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_init);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_param_count);
  RIFFLE_SHARED_FUNCTION(mysql_stmt_prepare);
  RIFFLE_SHARED_FUNCTION(mysql_store_result);
};

inline const MysqlLibrary& libmariadb() {
  static const MysqlLibrary library;
  return library;
}

}  // namespace riffle::sql
