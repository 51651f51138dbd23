#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "model/json.h"
#include "model/schema.h"

namespace riffle {

// Turns records into packed rows (model/row.h). Reuse one for many records, on one thread.
// A record that does not fit throws `invalid_record` or `limit_exceeded`, naming field and value.
class RowPacker {
 public:
  explicit RowPacker(const Schema& schema);

  // The result lives until the next call.
  std::string_view pack(std::string_view json, int64_t created);

  // The same in two steps, for a writer that learns `created` last.
  std::string_view pack_declared(const Json& record);
  static void append_created(std::string& row, int64_t created);

  // How `json` spells `value`, which it holds in the text field `column`.
  std::string spelling(std::string_view json, Column column, std::string_view value);

 private:
  struct Role {
    std::optional<Column> column;
    bool is_parent = false;  // Of other fields.
  };

  void collect(const Json& record);
  void collect_members(const Json& object, std::string_view stem, bool in_array);
  void collect_nested(const Json& value, std::string_view stem, bool in_array);
  void collect_field(Column column, const Json& value, bool in_array);
  void append_cell(Column column);
  void append_scalar(std::string& out, const Field& field, const Json& value) const;

  const Schema& schema_;
  JsonParser parser_;
  boost::unordered_flat_map<std::string_view, Role> roles_;  // By dotted path.
  std::vector<std::vector<const Json*>> found_;              // By column.
  std::vector<std::string> list_;
  std::string row_;
};

}  // namespace riffle
