#include "store/record_walk.h"

namespace riffle::store {

bool RecordWalk::step(redis::Call& call, const Visitor& visit) {
  redis::Pipeline pipeline;
  pipeline.command("HSCAN", store_.keys().records(shard_))
      .arg(cursor_)
      .arg("COUNT")
      .arg(kRecordsPerScript);
  const redis::Replies replies = store_.redis().read(pipeline, call);
  cursor_ = replies[0].checked()[0].string();
  const std::span<const redis::Reply> pairs = replies[0][1].array();
  for (size_t i = 0; i < pairs.size(); i += 2) {
    const std::string_view id = pairs[i].string();
    if (id != kNoId) {
      visit(id, StoredRecord::decode(pairs[i + 1].string()));
    }
  }
  return cursor_ != "0";
}

}  // namespace riffle::store
