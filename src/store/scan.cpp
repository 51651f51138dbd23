#include "store/scan.h"

#include <algorithm>

#include "scan.lua.h"
#include "store/transaction.h"

namespace riffle::store {
namespace {

// The first step reads a sample, unfiltered. It shows how large chunks are, and what is rare.
constexpr size_t kSampleChunks = 64;

// Together these keep each command to a few milliseconds.
constexpr size_t kBytesPerStep = size_t{3} << 20;
constexpr size_t kMostChunksPerShard = 128;

}  // namespace

Scan::Scan(const Store& store, Prefilter prefilter)
    : store_(store),
      prefilter_(std::move(prefilter)),
      progress_(store.shards()),
      chunks_per_shard_(std::max<size_t>(kSampleChunks / store.shards(), 1)) {
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    keys_.push_back(store.keys().rows(shard, store.generation()));
  }
}

bool Scan::step(redis::Call& call, const RowVisitor& visit) {
  const bool is_first = positions_.empty();
  pieces_.clear();
  std::optional<Positions> heads;
  if (!is_first && prefilter_.empty()) {
    heads = read_at_once(call);
  }
  if (!heads) {
    heads = read_by_script(is_first ? Prefilter() : prefilter_, call);
  }

  if (!is_first) {
    read_changes(store_, positions_, *heads, call, changed_);
  }
  positions_ = std::move(*heads);

  Row row;
  for (auto [shard, rows] : pieces_) {
    while (!rows.empty()) {
      row.reset(take_piece(rows));
      visit(shard, row);
    }
  }
  if (std::ranges::all_of(progress_, &Progress::done)) {
    return false;
  }
  if (is_first) {
    learn_from_sample();
  }
  return true;
}

// A shard that is done is still asked for its head, so that its log is drained.
Positions Scan::read_by_script(const Prefilter& prefilter, redis::Call& call) {
  static const redis::Script kScan = shard_script(embedded::scan_lua);
  redis::Pipeline pipeline;
  for (size_t shard = 0; shard < progress_.size(); ++shard) {
    const Progress& progress = progress_[shard];
    store_.call_script(pipeline, kScan, shard, {keys_[shard]})
        .arg(progress.next_chunk)
        .arg(progress.last_chunk ? std::to_string(*progress.last_chunk) : "")
        .arg(chunks_per_shard_);
    for (const std::vector<std::string>& group : prefilter) {
      pipeline.arg(group.size());
      for (const std::string& needle : group) {
        pipeline.arg(needle);
      }
    }
  }
  replies_ = store_.redis().read(pipeline, call);

  Positions heads;
  for (size_t shard = 0; shard < progress_.size(); ++shard) {
    const redis::Reply& reply = checked(replies_[shard]);
    heads.push_back(Position::parse(reply[0].string()));
    progress_[shard] = {reply[2].integer() + 1, reply[1].integer()};
    for (const redis::Reply& piece : reply.array().subspan(3)) {
      pieces_.emplace_back(shard, piece.string());
    }
  }
  return heads;
}

// Lua copies and hashes each chunk that it touches, which takes longer than sending it.
std::optional<Positions> Scan::read_at_once(redis::Call& call) {
  const auto add_reads = [this](redis::Pipeline& pipeline) {
    for (size_t shard = 0; shard < progress_.size(); ++shard) {
      pipeline.command("ZRANGE", keys_[shard])
          .arg(progress_[shard].next_chunk)
          .arg(*progress_[shard].last_chunk)
          .arg("BYSCORE")
          .arg("LIMIT")
          .arg(0)
          .arg(chunks_per_shard_)
          .arg("WITHSCORES");
    }
  };
  std::optional<Transaction> transaction = read_in_transaction(store_, keys_, add_reads, call);
  if (!transaction) {
    return std::nullopt;
  }

  for (size_t shard = 0; shard < progress_.size(); ++shard) {
    const std::span<const redis::Reply> scored = transaction->reads[shard].array();
    for (size_t i = 0; i < scored.size(); i += 2) {
      pieces_.emplace_back(shard, scored[i].string());
    }
    Progress& progress = progress_[shard];
    progress.next_chunk = 1 + (scored.empty() ? *progress.last_chunk : scored.back().integer());
  }
  replies_ = std::move(transaction->all);
  return std::move(transaction->heads);
}

void Scan::learn_from_sample() {
  std::string sample;
  for (const auto& [shard, rows] : pieces_) {
    sample += rows;
  }
  const size_t chunk_bytes = 1 + sample.size() / std::max<size_t>(pieces_.size(), 1);
  chunks_per_shard_ =
      std::clamp<size_t>(kBytesPerStep / chunk_bytes / store_.shards(), 1, kMostChunksPerShard);
  prefilter_ = fitted_to(prefilter_, std::string_view(sample).substr(0, kBytesPerStep / 8));
}

void read_changes(const Store& store, const Positions& from, const Positions& to, redis::Call& call,
                  Scan::Changed& changed) {
  store.read_log(from, to, call, [&](size_t /*shard*/, const Change& change) {
    changed[std::string(change.id)] =
        change.after ? std::optional(change.after->encode()) : std::nullopt;
  });
}

}  // namespace riffle::store
