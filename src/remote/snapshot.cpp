#include "remote/snapshot.h"

#include <fmt/core.h>

#include "query/order_key.h"

namespace riffle::remote {

std::string_view required(const std::optional<std::string>& record, const store::Store& store) {
  if (!record) {
    throw Error(ErrorCode::data_loss,
                fmt::format("the collection \"{}\" lists a record that it does not hold; run "
                            "`riffle verify --repair`",
                            store.definition().name));
  }
  return *record;
}

std::vector<Hit> fetch_hits(const store::Store& store, const Sort& sort,
                            std::span<const std::string_view> keys,
                            const store::Positions& positions, redis::Call& call) {
  if (keys.empty()) {
    return {};
  }
  std::vector<std::string> ids;
  ids.reserve(keys.size());
  for (const std::string_view key : keys) {
    ids.push_back(id_in_order_key(sort, key));
  }
  const std::vector<std::optional<std::string>> records = store.fetch_as_of(ids, positions, call);
  std::vector<Hit> hits;
  hits.reserve(keys.size());
  for (size_t index = 0; index < keys.size(); ++index) {
    const auto record = store::StoredRecord::decode(required(records[index], store));
    hits.push_back({std::string(keys[index]), std::string(record.json)});
  }
  return hits;
}

}  // namespace riffle::remote
