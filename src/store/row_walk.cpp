#include "store/row_walk.h"

#include "model/row.h"

namespace riffle::store {

bool RowWalk::step(redis::Call& call, const Visitor& visit) {
  constexpr int kChunksPerRead = 64;
  redis::Pipeline pipeline;
  pipeline.command("ZRANGE", store_.keys().rows(shard_, store_.generation()));
  pipeline.arg(next_chunk_).arg("+inf").arg("BYSCORE");
  pipeline.arg("LIMIT").arg(0).arg(kChunksPerRead).arg("WITHSCORES");
  const redis::Replies replies = store_.redis().read(pipeline, call);
  const std::span<const redis::Reply> pairs = replies[0].checked().array();
  for (size_t i = 0; i < pairs.size(); i += 2) {
    const int64_t chunk = pairs[i + 1].integer();
    for (std::string_view rows = pairs[i].string(); !rows.empty();) {
      visit(chunk, take_piece(rows));
    }
    next_chunk_ = chunk + 1;
  }
  return !pairs.empty();
}

}  // namespace riffle::store
