#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string>

#include "store/draft.h"
#include "store/stored_record.h"

namespace riffle::store {

// One atomic change to one record: what is asked, and then what came of it.
struct Write {
  enum class Outcome {
    pending,
    written,
    skipped,  // `decide` declined, or there was nothing to delete.
    stale,    // The record, or its tombstone, has a later source version.
    refused,  // `decide` threw `error`, or the record to backfill does not fit.
    failed,   // `error` is Redis's failure or a ShardMismatch.
  };

  // Sees the record as it is, and the `_created` that it would have. It may set the draft. It runs
  // again whenever the record has changed meanwhile, perhaps on another thread.
  using Decide = std::function<bool(const std::optional<StoredRecord>& current, int64_t created,
                                    std::optional<Draft>& draft)>;

  std::string id{};
  std::optional<Draft> draft{};  // Nothing deletes. Only a write that starts with one can insert.
  Decide decide{};
  bool is_backfill = false;  // Leaves the record, and gives it its place in the next generation.

  // Of a delete, where the schema has a `version`.
  std::optional<std::string> source_version{};  // A value. Default: the record's own.
  bool is_remembered = true;

  Outcome outcome = Outcome::pending;
  uint64_t version = 0;
  std::exception_ptr error{};

  // The `error` of a refused write.
  Error refusal() const {
    try {
      std::rethrow_exception(error);
    } catch (const Error& refusal) {
      return refusal;
    }
  }

  // Call it while handling the exception.
  void end_by_exception(Outcome how) {
    outcome = how;
    error = std::current_exception();
  }
};

}  // namespace riffle::store
