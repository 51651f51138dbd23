#pragma once

#include "archive/statement.h"
#include "archive/tables.h"
#include "query/filter.h"

namespace riffle::archive {

// SQL that is true of the row `r` of the records exactly if the filter matches it.
Statement condition(const Filter& filter, const Tables& tables);

}  // namespace riffle::archive
