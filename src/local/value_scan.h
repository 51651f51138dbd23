#pragma once

// Matches a pattern against many values at once, in SIMD.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace riffle::local {

// One step of a pattern. It moves markers, which stand before the bytes that may be matched next.
struct ScanStep {
  enum class Kind : uint8_t {
    separator,     // Moves markers over a separator, and drops the others.
    byte,          // The same for a byte that is in `ranges`.
    lead,          // The same for any byte that starts a code point.
    continuation,  // Moves markers to the end of a UTF-8 sequence.
    star,          // Spreads markers to the end of their value.
  };
  struct ByteRange {
    uint8_t first = 0;
    uint8_t last = 0;
  };

  Kind kind = Kind::byte;
  std::vector<ByteRange> ranges;
};

// Values that each lie between two `separator` bytes, the first at `begin` and the last at `last`.
// `bytes` is aligned to a cache line, and can be read to the end of the line that holds `last`.
struct SeparatedValues {
  const char* bytes = nullptr;
  size_t begin = 0;
  size_t last = 0;
  uint8_t separator = 0;
};

// Starts with a marker everywhere, and gives the index of each value that has one at its end after
// all the steps.
std::vector<uint32_t> scan_values(const SeparatedValues& values, std::span<const ScanStep> steps);

}  // namespace riffle::local
