#pragma once

#include <libpq-fe.h>

#include "sql/shared_library.h"

namespace riffle::sql {

struct PostgresLibrary : SharedLibrary {
  PostgresLibrary() : SharedLibrary("libpq.so.5", "libpq5") {}

  RIFFLE_SHARED_FUNCTION(PQclear);
  RIFFLE_SHARED_FUNCTION(PQcmdTuples);
  RIFFLE_SHARED_FUNCTION(PQconnectPoll);
  RIFFLE_SHARED_FUNCTION(PQconnectStartParams);
  RIFFLE_SHARED_FUNCTION(PQconsumeInput);
  RIFFLE_SHARED_FUNCTION(PQerrorMessage);
  RIFFLE_SHARED_FUNCTION(PQfinish);
  RIFFLE_SHARED_FUNCTION(PQflush);
  RIFFLE_SHARED_FUNCTION(PQfmod);
  RIFFLE_SHARED_FUNCTION(PQfname);
  RIFFLE_SHARED_FUNCTION(PQftype);
  RIFFLE_SHARED_FUNCTION(PQgetResult);
  RIFFLE_SHARED_FUNCTION(PQgetisnull);
  RIFFLE_SHARED_FUNCTION(PQgetlength);
  RIFFLE_SHARED_FUNCTION(PQgetvalue);
  RIFFLE_SHARED_FUNCTION(PQisBusy);
  RIFFLE_SHARED_FUNCTION(PQnfields);
  RIFFLE_SHARED_FUNCTION(PQresultErrorField);
  RIFFLE_SHARED_FUNCTION(PQresultErrorMessage);
  RIFFLE_SHARED_FUNCTION(PQresultStatus);
  RIFFLE_SHARED_FUNCTION(PQsendQueryParams);
  RIFFLE_SHARED_FUNCTION(PQsetNoticeProcessor);
  RIFFLE_SHARED_FUNCTION(PQsetSingleRowMode);
  RIFFLE_SHARED_FUNCTION(PQsetnonblocking);
  RIFFLE_SHARED_FUNCTION(PQsocket);
  RIFFLE_SHARED_FUNCTION(PQstatus);
  RIFFLE_SHARED_FUNCTION(PQtransactionStatus);
};

inline const PostgresLibrary& libpq() {
  static const PostgresLibrary library;
  return library;
}

}  // namespace riffle::sql
