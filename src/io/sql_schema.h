#pragma once

#include <optional>
#include <string>

#include "io/record_source.h"
#include "io/sql_table.h"

namespace riffle::io {

// A schema, as JSON, from the types of the table's columns. Where a type has values that its field
// could not hold, the database is asked whether the table has any. The id is `id`, or else a
// primary key of one column. Throws `invalid_request` if `id` is unfit.
std::string infer_sql_schema(sql::Connection& connection, const SqlTable& table,
                             std::optional<std::string> id, const Reporter& reporter);

}  // namespace riffle::io
