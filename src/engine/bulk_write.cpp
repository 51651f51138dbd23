#include "engine/bulk_write.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "store/commit.h"

namespace riffle::engine {
namespace {

using Outcome = store::Write::Outcome;

// Writes that are made and committed together.
struct Slice {
  std::shared_ptr<Backend> backend;
  std::vector<size_t> indexes;
  std::unique_ptr<Editor> editor{};
  std::vector<store::Write> writes{};
};

class BulkWriter {
 public:
  BulkWriter(const BulkWrite& bulk, CollectionState& state,
             std::span<const std::string> restrictions)
      : bulk_(bulk), state_(state), restrictions_(restrictions) {}

  WriteResult run() && {
    try {
      // The next slice is parsed while Redis applies this one.
      Slice slice = make_slice(next_indexes());
      while (next_ < bulk_.count) {
        std::future<Slice> ahead = std::async(
            std::launch::async, [this, indexes = next_indexes()] { return make_slice(indexes); });
        commit(std::move(slice));
        slice = ahead.get();
      }
      commit(std::move(slice));
    } catch (const Error& error) {
      if (result_.written == 0) {
        throw;
      }
      const bool is_outage = error.code() == ErrorCode::unavailable;
      throw Error(is_outage ? ErrorCode::outcome_unknown : error.code(),
                  fmt::format("stopped after writing at least {} of {} records: {}",
                              result_.written, bulk_.count, error.what()));
    }
    std::ranges::sort(result_.errors, {}, &Refusal::index);
    return std::move(result_);
  }

 private:
  // With the default shards, nearly always one round of scripts.
  std::vector<size_t> next_indexes() {
    constexpr size_t kMostWrites = Schema::kDefaultShards * store::kRecordsPerScript * 13 / 16;
    constexpr size_t kEnoughBytes = size_t{4} << 20;
    std::vector<size_t> indexes;
    for (size_t bytes = 0;
         next_ < bulk_.count && indexes.size() < kMostWrites && bytes < kEnoughBytes; ++next_) {
      indexes.push_back(next_);
      bytes += bulk_.bytes ? bulk_.bytes(next_) : 0;
    }
    return indexes;
  }

  Slice make_slice(const std::vector<size_t>& indexes) const {
    redis::Call call = state_.catalog().begin_call();
    for (std::shared_ptr<Backend> backend = state_.cached_or_loaded(call);;) {
      Slice slice{backend, indexes};
      try {
        fill(slice, call);
        // What a cached schema refuses, a newer one may take.
        const bool has_refusal =
            std::ranges::count(slice.writes, Outcome::refused, &store::Write::outcome) > 0;
        if (has_refusal || indexes.empty()) {
          backend = state_.reload(call);
        }
        if (backend == slice.backend) {
          return slice;
        }
      } catch (const store::ShardMismatch& mismatch) {
        backend = state_.replacement(*backend, mismatch, call);
      }
    }
  }

  void fill(Slice& slice, redis::Call& call) const {
    const size_t count = slice.indexes.size();
    int64_t new_id =
        bulk_.inserts ? prepare_inserts(state_.catalog(), *slice.backend, count, call) : 0;
    slice.editor = std::make_unique<Editor>(slice.backend->store->definition(), restrictions_);
    slice.writes.reserve(count);
    for (const size_t index : slice.indexes) {
      try {
        slice.writes.push_back(bulk_.make(*slice.editor, index, new_id++));
      } catch (const Error&) {
        slice.writes.emplace_back().end_by_exception(Outcome::refused);
      }
    }
  }

  void commit(Slice slice) {
    while (true) {
      redis::Call call = state_.catalog().begin_call();
      slice.backend->writes.apply(slice.writes, call);
      try {
        return collect(slice);
      } catch (const store::ShardMismatch& mismatch) {
        state_.replacement(*slice.backend, mismatch, call);
        slice = make_slice(slice.indexes);
      }
    }
  }

  // Counts the writes that are settled and leaves the indexes of the rest, whose failure it throws.
  void collect(Slice& slice) {
    std::vector<size_t> failed;
    std::exception_ptr failure;
    for (size_t i = 0; i < slice.writes.size(); ++i) {
      const store::Write& write = slice.writes[i];
      if (write.outcome == Outcome::written) {
        ++result_.written;
      }
      if (write.outcome == Outcome::stale) {
        ++result_.stale;
      }
      if (write.outcome == Outcome::refused) {
        const Error refusal = write.refusal();
        result_.errors.push_back({slice.indexes[i], refusal.code(), refusal.what()});
      }
      if (write.outcome == Outcome::failed) {
        failed.push_back(slice.indexes[i]);
        if (!failure || (write.error != failure && is_in_doubt(write.error))) {
          failure = write.error;
        }
      }
    }
    slice.indexes = std::move(failed);
    if (failure) {
      std::rethrow_exception(failure);
    }
  }

  static bool is_in_doubt(const std::exception_ptr& failure) {
    try {
      std::rethrow_exception(failure);
    } catch (const Error& error) {
      return error.code() == ErrorCode::outcome_unknown;
    } catch (const store::ShardMismatch&) {
      return false;
    }
  }

  const BulkWrite& bulk_;
  CollectionState& state_;
  std::span<const std::string> restrictions_;
  size_t next_ = 0;
  WriteResult result_;
};

}  // namespace

WriteResult apply(const BulkWrite& bulk, CollectionState& state,
                  std::span<const std::string> restrictions) {
  return BulkWriter(bulk, state, restrictions).run();
}

int64_t prepare_inserts(store::Catalog& catalog, const Backend& backend, size_t count,
                        redis::Call& call) {
  catalog.require_safe(call);
  return backend.schema().adds_id() ? store::allocate(*backend.store, count, call) : 0;
}

}  // namespace riffle::engine
