#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/record_source.h"
#include "riffle/client.h"

namespace riffle::io {

struct TargetOptions {
  std::optional<std::string> schema{};  // As JSON.
  std::optional<std::string> id{};
};

struct ImportTarget {
  Collection collection;
  std::optional<std::string> inferred_schema;
};

// The collection to import into. One that does not exist is created, with the schema that is given
// or else with one inferred from `source`. One that exists must agree with what is given.
ImportTarget open_target(const Client& client, std::string_view name, RecordSource& source,
                         const TargetOptions& options = {});

struct ImportResult {
  uint64_t written = 0;
  uint64_t stale = 0;
  uint64_t refused = 0;
};

// Writes the records of `source` in their order, reading each batch while the last is written.
// A refused record goes to the reporter, and stops no other.
ImportResult import_records(RecordSource& source, const Collection& collection,
                            const Reporter& reporter = {});

}  // namespace riffle::io
