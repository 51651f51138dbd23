#include "store/scan.h"

#include <algorithm>

#include "scan.lua.h"

namespace riffle::store {

Scan::Scan(const Store& store, Prefilter prefilter)
    : store_(store), prefilter_(std::move(prefilter)), progress_(store.shards()) {}

redis::Pipeline Scan::next_step() const {
  static const redis::Script kScan = shard_script(embedded::scan_lua);
  constexpr size_t kChunksPerStep = 1024;
  constexpr size_t kMostChunksPerScript = 64;
  const size_t chunks =
      std::clamp<size_t>(kChunksPerStep / store_.shards(), 1, kMostChunksPerScript);

  // A shard that is done is still asked for its head, so that its log is drained.
  redis::Pipeline pipeline;
  for (size_t shard = 0; shard < progress_.size(); ++shard) {
    const Progress& progress = progress_[shard];
    store_.call_script(pipeline, kScan, shard, {store_.keys().rows(shard, store_.generation())})
        .arg(progress.next_chunk)
        .arg(progress.last_chunk ? std::to_string(*progress.last_chunk) : "")
        .arg(chunks);
    for (const std::vector<std::string>& group : prefilter_) {
      pipeline.arg(group.size());
      for (const std::string& needle : group) pipeline.arg(needle);
    }
  }
  return pipeline;
}

bool Scan::step(redis::Call& call, const RowVisitor& visit) {
  replies_ = store_.redis().read(next_step(), call);
  Positions heads;
  for (const redis::Reply& reply : replies_) {
    heads.push_back(Position::parse(checked(reply)[0].string()));
  }
  if (!positions_.empty()) {
    store_.read_log(positions_, heads, call, [this](size_t /*shard*/, const Change& change) {
      changed_[std::string(change.id)] =
          change.after ? std::optional(change.after->encode()) : std::nullopt;
    });
  }
  positions_ = std::move(heads);

  Row row;
  for (size_t shard = 0; shard < progress_.size(); ++shard) {
    const redis::Reply& reply = replies_[shard];
    progress_[shard] = {reply[2].integer() + 1, reply[1].integer()};
    for (const redis::Reply& piece : reply.array().subspan(3)) {
      for (std::string_view rows = piece.string(); !rows.empty();) {
        row.reset(take_piece(rows));
        visit(shard, row);
      }
    }
  }
  return !std::ranges::all_of(progress_, &Progress::done);
}

}  // namespace riffle::store
