#include "io/distinct_values.h"

#include <xxhash.h>

#include <algorithm>
#include <optional>

#include "model/json.h"
#include "model/text.h"
#include "model/value.h"

namespace riffle::io {

// An integer is its own code: its spellings are then equal, and rising ids need no sorting.
void DistinctValues::add(std::string_view value) {
  const std::string_view number = trimmed(value);
  const std::optional<int64_t> integer =
      is_json_number(number) ? parse_integer(number) : std::nullopt;
  codes_.push_back(integer ? *integer : XXH3_64bits(value.data(), value.size()));
}

uint64_t DistinctValues::count_repeats() {
  if (!std::is_sorted(codes_.begin(), codes_.end())) {
    std::sort(codes_.begin(), codes_.end());
  }
  uint64_t repeats = 0;
  for (size_t i = 1; i < codes_.size(); ++i) {
    repeats += codes_[i] == codes_[i - 1] ? 1 : 0;
  }
  return repeats;
}

}  // namespace riffle::io
