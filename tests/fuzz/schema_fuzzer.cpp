// The input is a schema, a line break and a record.

#include <algorithm>
#include <string>

#include "fuzzer.h"
#include "model/row.h"
#include "model/row_packer.h"
#include "query/order_key.h"

namespace riffle::fuzz {

void check(std::string_view input) {
  const Schema schema = Schema::parse(take_line(input));
  try {
    const Schema stored = Schema::parse(schema.json());
    require(stored.json() == schema.json() && stored.same_as(schema), "it is stored as itself");
    schema.check_alterable_to(stored);
  } catch (const Error& error) {
    require(false, error.what());
  }

  RowPacker packer(schema);
  const std::string packed(packer.pack(input, 0));
  require(static_cast<size_t>(std::ranges::count(packed, kColumnEnd)) == schema.fields().size(),
          "a row has one cell for each field");
  const Row row(packed);
  for (Column column = 0; column < schema.fields().size(); ++column) {
    for (const std::string_view value : row[column]) {
      require(is_utf8(value_to_json(schema.field(column).type, value)), "a value prints as JSON");
    }
  }
  for (const View& view : schema.views()) {
    require(split_order_key(view.sort, order_key(view.sort, row)).has_value(),
            "a row has a place in each view's order");
  }
}

}  // namespace riffle::fuzz
