#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "riffle/record.h"

namespace riffle {

// The value of a `$name` in a filter: null, a plain value, or a list of plain values.
class Param {
 public:
  enum class Kind { null, boolean, number, string, list };

  Param() = default;
  Param(std::nullptr_t) {}
  Param(bool value) : kind_(Kind::boolean), text_(value ? "true" : "false") {}
  Param(std::integral auto value) : kind_(Kind::number), text_(std::to_string(value)) {}
  Param(double value);
  Param(std::string value) : kind_(Kind::string), text_(std::move(value)) {}
  Param(std::string_view value) : Param(std::string(value)) {}
  Param(const char* value) : Param(std::string(value)) {}
  template <typename Item>
  Param(const std::vector<Item>& items) : kind_(Kind::list), items_(items.begin(), items.end()) {}

  // A number as JSON writes it, with every digit kept.
  static Param number(std::string_view digits);

  Kind kind() const { return kind_; }
  const std::string& text() const { return text_; }
  const std::vector<Param>& items() const { return items_; }

 private:
  Kind kind_ = Kind::null;
  std::string text_;
  std::vector<Param> items_;
};

using Params = std::map<std::string, Param, std::less<>>;

struct FacetRequest {
  std::string field{};
  uint64_t limit = 100;
  bool exclude_own = false;  // Ignore the filter's top-level conditions on this field.
};

// docs/queries.md describes each member.
struct Query {
  std::string filter{};
  Params params{};
  std::string sort{};
  uint64_t limit = 20;

  // At most one of these five.
  std::optional<uint64_t> page{};
  std::optional<uint64_t> offset{};
  std::optional<std::string> after{};
  std::optional<std::string> before{};
  std::optional<Id> around{};

  std::optional<std::vector<std::string>> fields{};
  std::vector<FacetRequest> facets{};
  double max_staleness = 0;  // Seconds.
  bool explain = false;
};

// Reads a query's JSON form. An unknown member is an error.
Query parse_query(std::string_view json);

}  // namespace riffle
