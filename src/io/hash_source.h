#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/notation.h"
#include "io/record_source.h"
#include "riffle/options.h"

namespace riffle::io {

struct HashOptions {
  std::string pattern{};    // As SCAN's MATCH takes it.
  std::string key_field{};  // If not empty, each record gets its key's name under this one.
  Notation notation{};
};

// The hashes in the Redis at `url` whose keys match, except Riffle's own. Each becomes a record,
// its values read as a table's cells are. It only reads, and meets once each hash that exists
// throughout, unless a Cluster moves its slot meanwhile.
std::unique_ptr<RecordSource> hash_source(std::string_view url, const Options& options,
                                          HashOptions hashes, const Reporter& reporter = {});

}  // namespace riffle::io
