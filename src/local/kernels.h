#pragma once

// The loops that use SIMD. The best instruction set of the processor is chosen at run time.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace riffle::local {

// Whole blocks of kBlockWords, aligned to a cache line. Those passed together are of one size.
using Bits = std::span<const uint64_t>;
using MutableBits = std::span<uint64_t>;
inline constexpr size_t kBlockWords = 8;

size_t count_bits(Bits bits);
size_t count_common_bits(Bits left, Bits right);

void and_bits(MutableBits target, Bits other);
void or_bits(MutableBits target, Bits other);
void invert_bits(MutableBits target);

// `target` may be one of the others.
void xor_bits(MutableBits target, Bits left, Bits right);

// Writes the number of each set bit, in order, and then up to kListSlack numbers of no meaning.
inline constexpr size_t kListSlack = 4;
void list_bits(Bits bits, uint32_t* numbers);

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
