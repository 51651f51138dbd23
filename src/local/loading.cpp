#include "local/loading.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>
#include <utility>

#include "local/segment_builder.h"
#include "local/stopped.h"
#include "model/row_packer.h"
#include "store/scan.h"

namespace riffle::local {
namespace {

std::shared_ptr<const LooseRow> to_loose_row(const Schema& schema, RowPacker& packer,
                                             const std::optional<store::StoredRecord>& record) {
  if (!record) {
    return nullptr;
  }
  return std::make_shared<const LooseRow>(schema, packer.pack(record->json, record->created),
                                          record->json);
}

// A record that is fetched after its row was scanned may be newer than that row, or gone. Then the
// log has the change, and both are replaced before anyone reads them.
class Loader {
 public:
  explicit Loader(const store::Store& store) : store_(store), builder_(store.schema()) {}

  // Returns whether the rows fit the budget.
  bool scan(const std::stop_token& stop) {
    store::Scan scan(store_);
    std::vector<std::string> ids;
    for (bool more = true; more;) {
      throw_if_stopped(stop);
      redis::Call call(store_.options().timeout);
      ids.clear();
      more = scan.step(call, [&](size_t /*shard*/, const Row& row) {
        builder_.add_row(row);
        ids.emplace_back(row.id());
      });
      if (builder_.row_bytes() > store_.options().local_memory_bytes) {
        return false;
      }
      fetch_records(ids, stop);
    }
    positions_ = scan.positions();
    RowPacker packer(store_.schema());
    for (const auto& [id, stored] : scan.changed()) {
      changes_[id] =
          to_loose_row(store_.schema(), packer,
                       stored ? std::optional(store::StoredRecord::decode(*stored)) : std::nullopt);
    }
    return true;
  }

  // Follows the log meanwhile, which might otherwise be trimmed past the scan's positions.
  Replica build(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kPause{100};
    const size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
    std::stop_source abandon;
    const std::stop_callback pass_on(stop, [&] { abandon.request_stop(); });
    std::future<Segment> segment = std::async(std::launch::async, [&] {
      return std::move(builder_).finish(abandon.get_token(), threads);
    });
    try {
      do {
        follow_log();
      } while (segment.wait_for(kPause) != std::future_status::ready);
    } catch (...) {
      abandon.request_stop();
      throw;
    }
    Replica replica{{}, positions_};
    replica.snapshot.add(segment.get());
    replica.snapshot.apply(changes_);
    return replica;
  }

 private:
  // Small rows can belong to large records, so each batch is sized by the one before it.
  void fetch_records(std::span<const std::string> ids, const std::stop_token& stop) {
    constexpr size_t kBatchBytes = size_t{2} << 20;
    while (!ids.empty() && builder_.keeps_records()) {
      throw_if_stopped(stop);
      const std::span<const std::string> batch = ids.first(std::min(batch_size_, ids.size()));
      ids = ids.subspan(batch.size());
      const size_t bytes_before = builder_.record_bytes();
      redis::Call call(store_.options().timeout);
      for (const std::optional<std::string>& stored : store_.fetch(batch, call)) {
        builder_.add_record(stored ? store::StoredRecord::decode(*stored).json : "");
      }
      const size_t record_size = (builder_.record_bytes() - bytes_before) / batch.size() + 1;
      batch_size_ = std::min(kBatchBytes / record_size + 1, 2 * batch_size_);

      // An index takes up to about twice what its rows do.
      if (builder_.record_bytes() + 2 * builder_.row_bytes() >
          store_.options().local_memory_bytes) {
        builder_.drop_records();
      }
    }
  }

  void follow_log() {
    redis::Call call(store_.options().timeout);
    store::Positions heads = store_.heads(call);
    read_changes(store_, positions_, heads, call, changes_);
    positions_ = std::move(heads);
  }

  const store::Store& store_;
  SegmentBuilder builder_;
  size_t batch_size_ = 16;
  store::Positions positions_;
  Changes changes_;
};

}  // namespace

void read_changes(const store::Store& store, const store::Positions& from,
                  const store::Positions& to, redis::Call& call, Changes& changes) {
  if (from == to) {
    return;
  }
  RowPacker packer(store.schema());
  store.read_log(from, to, call, [&](size_t /*shard*/, const store::Change& change) {
    changes[std::string(change.id)] = to_loose_row(store.schema(), packer, change.after);
  });
}

std::optional<Replica> load(const store::Store& store, const std::stop_token& stop) {
  Loader loader(store);
  if (!loader.scan(stop)) {
    return std::nullopt;
  }
  Replica replica = loader.build(stop);
  if (!replica.snapshot.fit_within(store.options().local_memory_bytes)) {
    return std::nullopt;
  }
  return replica;
}

}  // namespace riffle::local
