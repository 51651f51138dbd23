#pragma once

#include <string>

#include "model/schema.h"
#include "query/filter.h"

namespace riffle {

// An equivalent filter in which nested ANDs and ORs are flat, constants and repeats are gone,
// conditions on one column are merged where they can be, and operands are in a fixed order.
// So `a AND b` and `b AND a` give the same.
Filter canonical(Filter filter, const Schema& schema);

// Bytes that are equal for two queries exactly if their canonical filters and sorts are. They name
// fields and types rather than columns, so they outlive an alter.
std::string identity(const Filter& canonical_filter, const Sort& sort, const Schema& schema);

}  // namespace riffle
