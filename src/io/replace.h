#pragma once

#include <cstdint>

#include "io/comparison.h"
#include "io/record_source.h"
#include "riffle/collection.h"

namespace riffle::io {

struct ReplaceResult {
  uint64_t source_records = 0;  // Without those refused on reading.
  uint64_t written = 0;
  uint64_t deleted = 0;
  uint64_t stale = 0;
  uint64_t overtaken = 0;  // Left alone, because another writer has changed them meanwhile.
  uint64_t refused = 0;
  uint64_t spared = 0;  // Would have been deleted, but the source was empty or had a refusal.
};

// Makes the collection equal to the source, by writing only what differs. Nothing is written unless
// the source is read to its end, and each write happens only if its record is still as compared.
// After any refusal nothing is deleted, because a broken line does not say whose record it is.
ReplaceResult replace_records(RecordSource& source, const Collection& collection,
                              const Reporter& reporter = {});

}  // namespace riffle::io
