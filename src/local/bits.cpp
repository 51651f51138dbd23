#include "local/bits.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "local/bits.cpp"
#include <hwy/foreach_target.h>
// It must come second.
#include "local/bits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace riffle::local::HWY_NAMESPACE {

// Writes kListSlack numbers at a time, needed or not, so that few branches depend on the data.
void list(Bits bits, uint32_t* numbers) {
  for (size_t first = 0; first < bits.size(); first += 64) {
    uint64_t used = used_words(bits.subspan(first, std::min<size_t>(64, bits.size() - first)));
    for (; used != 0; used &= used - 1) {
      const size_t index = first + std::countr_zero(used);
      uint64_t word = bits[index];
      uint32_t* next = numbers;
      numbers += std::popcount(word);
      do {
        for (size_t written = 0; written < kListSlack; ++written) {
          *next++ = static_cast<uint32_t>(index * 64 + std::countr_zero(word));
          word &= word - 1;
        }
      } while (word != 0);
    }
  }
}

}  // namespace riffle::local::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle::local {

HWY_EXPORT(count_common);
HWY_EXPORT(intersect);
HWY_EXPORT(unite);
HWY_EXPORT(invert);
HWY_EXPORT(differ);
HWY_EXPORT(list);

size_t count_bits(Bits bits) {
  return count_common_bits(bits, bits);
}

size_t count_common_bits(Bits left, Bits right) {
  return HWY_DYNAMIC_DISPATCH(count_common)(left, right);
}

void and_bits(MutableBits target, Bits other) {
  HWY_DYNAMIC_DISPATCH(intersect)(target, other);
}

void or_bits(MutableBits target, Bits other) {
  HWY_DYNAMIC_DISPATCH(unite)(target, other);
}

void invert_bits(MutableBits target) {
  HWY_DYNAMIC_DISPATCH(invert)(target);
}

void xor_bits(MutableBits target, Bits left, Bits right) {
  HWY_DYNAMIC_DISPATCH(differ)(target, left, right);
}

void list_bits(Bits bits, uint32_t* numbers) {
  HWY_DYNAMIC_DISPATCH(list)(bits, numbers);
}

}  // namespace riffle::local
#endif
