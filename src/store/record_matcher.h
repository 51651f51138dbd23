#pragma once

#include <optional>
#include <string>

#include "model/row_packer.h"
#include "query/order_key.h"
#include "query/plan.h"
#include "store/stored_record.h"

namespace riffle::store {

// Places stored records among a plan's matches. The plan and its schema must outlive it.
class RecordMatcher {
 public:
  RecordMatcher(const Plan& plan, const Schema& schema) : plan_(plan), packer_(schema) {}

  // The record's order key, or nothing if it is no match.
  std::optional<std::string> key_of(const StoredRecord& record) {
    const Row row(packer_.pack(record.json, record.created));
    return matches(plan_.filter, row) ? std::optional(order_key(plan_.sort, row)) : std::nullopt;
  }

 private:
  const Plan& plan_;
  RowPacker packer_;
};

}  // namespace riffle::store
