#include "store/draft.h"

#include <fmt/core.h>

#include "model/limits.h"

namespace riffle::store {

Drafter::Drafter(const Definition& definition) : packer_(*definition.current.schema) {
  if (definition.next) {
    next_packer_.emplace(*definition.next->schema);
  }
}

void require_record_size(std::string_view json) {
  if (json.size() > limits::kRecordBytes) {
    throw Error(ErrorCode::limit_exceeded,
                fmt::format("the record is {} bytes, over the limit of 1 MiB", json.size()));
  }
}

const Json& Drafter::parse(std::string_view json) {
  require_record_size(json);
  return parser_.parse(json, ErrorCode::invalid_record);
}

Draft Drafter::draft(const Json& record) {
  Draft draft{minified(record.source), std::string(packer_.pack_declared(record)), ""};
  try {
    if (next_packer_) {
      draft.next_row = next_packer_->pack_declared(record);
    }
  } catch (const Error& error) {
    throw Error(error.code(),
                fmt::format("under the schema that an alter is applying, {}", error.what()));
  }
  return draft;
}

}  // namespace riffle::store
