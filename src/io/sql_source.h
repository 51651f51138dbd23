#pragma once

#include <chrono>
#include <memory>
#include <string_view>

#include "io/record_source.h"

namespace riffle::io {

// The rows of a table or a view, as one statement sees them when read() begins. Each becomes a
// record with a member for every column. `timeout` bounds each wait for the database.
std::unique_ptr<RecordSource> sql_source(std::string_view url, std::string_view table,
                                         std::chrono::milliseconds timeout,
                                         const Reporter& reporter = {});

}  // namespace riffle::io
