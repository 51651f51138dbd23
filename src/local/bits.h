#pragma once

// Operations on bitmaps, in SIMD. The best instruction set of the processor is chosen at run time.

#include <cstddef>
#include <cstdint>
#include <span>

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

}  // namespace riffle::local
