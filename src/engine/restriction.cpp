#include "engine/restriction.h"

#include "query/filter_parser.h"

namespace riffle::engine {

Restriction::Restriction(std::span<const std::string> filters, const Schema& schema)
    : schema_(schema), restricts_(!filters.empty()) {
  AllOf all;
  try {
    for (const std::string& filter : filters) {
      all.operands.push_back(parse_filter(filter, {}, schema, OptionalParams::refused));
    }
  } catch (const Error& error) {
    throw Error(ErrorCode::forbidden,
                std::string("the restriction does not fit this collection: ") + error.what());
  }
  filter_ = {std::move(all)};
}

bool Restriction::admits(std::string_view json, int64_t created) {
  if (!restricts_) {
    return true;
  }
  if (!packer_) {
    packer_.emplace(schema_);
  }
  return matches(filter_, Row(packer_->pack(json, created)));
}

}  // namespace riffle::engine
