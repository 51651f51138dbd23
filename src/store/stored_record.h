#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace riffle::store {

// A record as Redis holds it: three little-endian 64-bit numbers, then the JSON. This is a view.
struct StoredRecord {
  static constexpr size_t kHeaderBytes = 24;

  uint64_t version = 0;  // Random: a counter would repeat after a delete or a failover.
  int64_t created = 0;   // Microseconds since 1970, unique in the collection.
  uint64_t chunk = 0;    // Which chunk of its shard holds its row.
  std::string_view json;

  // Throws `data_loss` if `bytes` is too short.
  static StoredRecord decode(std::string_view bytes);
  std::string encode() const;
};

}  // namespace riffle::store
