#pragma once

// A filter bound to a schema. Its conditions hold values (model/value.h), so three kinds serve the
// whole language. Each is true of a row when some value in its column meets it.

#include <string>
#include <variant>
#include <vector>

#include "model/row.h"
#include "model/schema.h"
#include "query/glob.h"

namespace riffle {

// `=` and IN.
struct OneOf {
  Column column;
  std::vector<std::string> values;  // Sorted, distinct and not empty.
};

// Comparisons, BETWEEN, STARTS WITH and IS NOT NULL: low <= value < high. The bounds are bytes to
// compare with, and need not be values. An open end is "" or kAboveAllValues.
struct InRange {
  Column column;
  std::string low;
  std::string high;
};

// CONTAINS, ENDS WITH, and any GLOB that is neither of the above.
struct Like {
  Column column;
  Glob glob;
};

struct Filter;

// With no operands, true.
struct AllOf {
  std::vector<Filter> operands;
};

// With no operands, false.
struct AnyOf {
  std::vector<Filter> operands;
};

// The exact complement.
struct Not {
  std::vector<Filter> operands;  // Exactly one.
};

// By default it matches every row.
struct Filter {
  std::variant<AllOf, AnyOf, Not, OneOf, InRange, Like> node;
};

// For std::visit.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

bool matches(const Filter& filter, const Row& row);

// The conditions that must all hold: the operands of a top-level AllOf, or else the filter itself.
std::vector<const Filter*> conjuncts(const Filter& filter);

Filter negated(Filter filter);
InRange starting_with(Column column, std::string_view prefix);

}  // namespace riffle
