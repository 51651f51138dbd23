#pragma once

// Archived records by id.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "archive/archive.h"
#include "archive/snapshot.h"
#include "query/filter.h"
#include "redis/call.h"

namespace riffle::archive {

inline constexpr size_t kIdsPerStatement = 1024;

// Of the first kIdsPerStatement ids.
Select select_by_id(std::string_view columns, const Tables& tables,
                    std::span<const std::string> ids);

// The columns that stored_record() reads, from the row `r`.
std::string record_columns(const Schema& schema);

// The id and the record in a row that starts with record_columns(). They are views of its cells.
std::pair<std::string_view, store::StoredRecord> stored_record(const auto& cell) {
  return {*cell(0),
          {static_cast<uint64_t>(parse_integer(*cell(1)).value()), decode_integer(*cell(2)), 0,
           *cell(3)}};
}

// The encoded StoredRecord of each id, or nothing. With a call, it goes by the backfill cache.
std::vector<std::optional<std::string>> look_up(Snapshot& snapshot,
                                                std::span<const std::string> ids,
                                                redis::Call* call);

// Store::fetch over both tiers. An archived record that `wanted` does not match may be left out.
std::vector<std::optional<std::string>> fetch(const Archive& archive,
                                              std::span<const std::string> ids,
                                              const Filter& wanted, redis::Call& call);

[[noreturn]] void refuse_lost_records(const Archive& archive);

}  // namespace riffle::archive
