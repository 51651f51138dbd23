// The input is a filter.

#include <algorithm>
#include <string>
#include <vector>

#include "fuzzer.h"
#include "model/row_packer.h"
#include "query/canonical.h"
#include "query/filter_parser.h"

namespace riffle::fuzz {
namespace {

std::vector<std::string> sample_rows() {
  RowPacker packer(schema_of_every_type());
  std::vector<std::string> rows;
  for (const char* record : {
           R"({"i": 0})",
           R"({"i": 1, "t": "a", "k": "a", "f": 1, "b": true, "l": ["a"], "n": [1]})",
           R"({"i": 2, "t": "Ab", "k": "b", "f": -0.0, "b": false, "l": ["a", "b"], "n": [0, 9]})",
           R"({"i": -1, "t": "", "k": "", "f": 1.5, "d": "2026-03-01", "l": [""], "n": [2, 3]})",
           R"({"i": 9223372036854775807, "t": "山ß", "k": "a\u0000*", "f": 1e308})",
       }) {
    rows.emplace_back(packer.pack(record, 0));
  }
  return rows;
}

// The least that matches() needs of a filter.
void sort_values(Filter& filter) {
  std::visit(
      [](auto& node) {
        if constexpr (requires { node.values; }) {
          std::sort(node.values.begin(), node.values.end());
        }
        if constexpr (requires { node.operands; }) {
          std::ranges::for_each(node.operands, sort_values);
        }
      },
      filter.node);
}

Filter parse_checking_position(std::string_view text) {
  static const Params params{{"s", "a"}, {"n", 1}, {"e", ""}, {"l", std::vector{1, 2}}};
  try {
    return parse_filter(text, params, schema_of_every_type());
  } catch (const Error& error) {
    const size_t position = error.position().value_or(1);
    require(position >= 1 && position <= text.size() + 1, "the position is within the filter");
    throw;
  }
}

}  // namespace

void check(std::string_view input) {
  static const std::vector<std::string> rows = sample_rows();
  const Schema& schema = schema_of_every_type();
  Filter written = parse_checking_position(input);
  const Filter simple = canonical(written, schema);
  const Filter opposite = canonical(negated(written), schema);
  sort_values(written);
  for (const std::string& packed : rows) {
    const Row row(packed);
    require(matches(simple, row) == matches(written, row), "the canonical form means the same");
    require(matches(opposite, row) != matches(written, row), "NOT is the exact complement");
  }
}

}  // namespace riffle::fuzz
