#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/json.h"
#include "model/row.h"
#include "model/row_packer.h"
#include "store/definition.h"
#include "store/stored_record.h"

namespace riffle::store {

// A record that fits a definition. Its rows still lack `_created`.
struct Draft {
  std::string json;
  std::string row;
  std::string next_row;  // Under the next generation, if there is one.
};

// Throws `limit_exceeded` if `json` is too large for a record.
void require_record_size(std::string_view json);

// Checks records against a definition, which must outlive it. Keep one to a thread.
// Throws `invalid_record` or `limit_exceeded`.
class Drafter {
 public:
  explicit Drafter(const Definition& definition);

  // The result lives until the next call.
  const Json& parse(std::string_view json);

  Draft draft(const Json& record);
  Draft draft(std::string_view json) { return draft(parse(json)); }

  // The row of a stored record. It lives until the next call.
  Row row_of(const StoredRecord& record) { return Row(packer_.pack(record.json, record.created)); }

 private:
  JsonParser parser_;
  RowPacker packer_;
  std::optional<RowPacker> next_packer_;
};

}  // namespace riffle::store
