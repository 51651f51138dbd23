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
    for (bool more = true; more;) {
      throw_if_stopped(stop);
      redis::Call call = background_call(store_);
      ids_.clear();
      more = scan.step(call, [&](size_t /*shard*/, const Row& row) {
        builder_.add_row(row);
        ids_.emplace_back(row.id());
      });
      const uint64_t budget = store_.options().local_memory_bytes;
      if (builder_.row_bytes() > budget) {
        return false;
      }
      if (builder_.record_bytes() + 2 * builder_.row_bytes() > budget) {
        builder_.drop_records();
      }
      fetch_records(call);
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
  void fetch_records(redis::Call& call) {
    if (!builder_.keeps_records()) {
      return;
    }
    for (const std::optional<std::string>& stored : store_.fetch(ids_, call)) {
      builder_.add_record(stored ? store::StoredRecord::decode(*stored).json : "");
    }
  }

  void follow_log() {
    redis::Call call = background_call(store_);
    store::Positions heads = store_.heads(call);
    read_changes(store_, positions_, heads, call, changes_);
    positions_ = std::move(heads);
  }

  const store::Store& store_;
  SegmentBuilder builder_;
  std::vector<std::string> ids_;  // Of one step's rows.
  store::Positions positions_;
  Changes changes_;
};

}  // namespace

redis::Call background_call(const store::Store& store) {
  constexpr std::chrono::milliseconds kLongest = std::chrono::seconds(5);
  return redis::Call(std::min(store.options().timeout, kLongest));
}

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
