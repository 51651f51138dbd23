// The input is a sort, a line break and bytes. They are tried as a cursor, and then as what a
// well-sealed cursor holds: the seal is no secret, so a client can do the same.

#include <optional>
#include <string>

#include "fuzzer.h"
#include "query/binder.h"
#include "query/cursor.h"
#include "query/order_key.h"

namespace riffle::fuzz {
namespace {

constexpr std::string_view kScope = "collection";

std::optional<std::string> pivot_of(const std::string& sort, const std::string& cursor) {
  try {
    return bind_query({.sort = sort, .after = cursor}, schema_of_every_type(), kScope).window.pivot;
  } catch (const Error& error) {
    require(error.code() == ErrorCode::invalid_cursor, "a bad cursor is named as such");
    return std::nullopt;
  }
}

}  // namespace

void check(std::string_view input) {
  const std::string sort(take_line(input));
  const Plan plan = bind_query({.sort = sort}, schema_of_every_type(), kScope);
  const Cursors cursors(kScope, plan.identity);
  if (const std::optional<std::string> pivot = pivot_of(sort, std::string(input))) {
    require(cursors.encode(*pivot) == input, "a key has only one cursor");
  }

  const std::optional<std::string> pivot = pivot_of(sort, cursors.encode(input));
  if (!pivot) {
    return;
  }
  require(pivot == input, "a cursor gives back its key");
  const auto values = split_order_key(plan.sort, input);
  if (!values) {
    return require(false, "an accepted key has a part for each sort key");
  }
  std::string rebuilt;
  for (size_t index = 0; index < plan.sort.size(); ++index) {
    append_key_part(rebuilt, values->at(index), plan.sort[index].descending);
  }
  require(rebuilt == input, "an accepted key is one that its values would give");
  require(id_in_order_key(plan.sort, input) == values->back(), "an accepted key ends in an id");
  require(reversed_order_key(reversed_order_key(input)) == input,
          "reversing twice changes nothing");
}

}  // namespace riffle::fuzz
