#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/row_packer.h"
#include "model/schema.h"
#include "query/filter.h"

namespace riffle::engine {

// The records that a handle may see and touch. Keep one to a thread; the schema must outlive it.
class Restriction {
 public:
  // All of `filters` must hold. Throws `forbidden` if one does not fit the schema.
  Restriction(std::span<const std::string> filters, const Schema& schema);

  const Filter& filter() const { return filter_; }
  bool restricts() const { return restricts_; }

  bool admits(std::string_view json, int64_t created);

 private:
  const Schema& schema_;
  bool restricts_;
  Filter filter_;
  std::optional<RowPacker> packer_;  // Made when first needed.
};

}  // namespace riffle::engine
