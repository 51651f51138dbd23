// Loops over the words of bitmaps. Highway includes this once for each instruction set.

#if defined(RIFFLE_LOCAL_BITS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RIFFLE_LOCAL_BITS_INL_H
#undef RIFFLE_LOCAL_BITS_INL_H
#else
#define RIFFLE_LOCAL_BITS_INL_H
#endif

#include <hwy/highway.h>

#include "local/bits.h"

HWY_BEFORE_NAMESPACE();
namespace riffle::local::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WordLanes = hn::CappedTag<uint64_t, kBlockWords>;

inline size_t count_common(Bits left, Bits right) {
  const WordLanes lanes;
  auto sums = hn::Zero(lanes);
  for (size_t word = 0; word < left.size(); word += hn::Lanes(lanes)) {
    const auto common = hn::And(hn::Load(lanes, &left[word]), hn::Load(lanes, &right[word]));
    sums = hn::Add(sums, hn::PopulationCount(common));
  }
  return hn::GetLane(hn::SumOfLanes(lanes, sums));
}

inline void intersect(MutableBits target, Bits other) {
  const WordLanes lanes;
  for (size_t word = 0; word < target.size(); word += hn::Lanes(lanes)) {
    const auto both = hn::And(hn::Load(lanes, &target[word]), hn::Load(lanes, &other[word]));
    hn::Store(both, lanes, &target[word]);
  }
}

inline void unite(MutableBits target, Bits other) {
  const WordLanes lanes;
  for (size_t word = 0; word < target.size(); word += hn::Lanes(lanes)) {
    const auto either = hn::Or(hn::Load(lanes, &target[word]), hn::Load(lanes, &other[word]));
    hn::Store(either, lanes, &target[word]);
  }
}

inline void invert(MutableBits target) {
  const WordLanes lanes;
  for (size_t word = 0; word < target.size(); word += hn::Lanes(lanes)) {
    hn::Store(hn::Not(hn::Load(lanes, &target[word])), lanes, &target[word]);
  }
}

inline void differ(MutableBits target, Bits left, Bits right) {
  const WordLanes lanes;
  for (size_t word = 0; word < target.size(); word += hn::Lanes(lanes)) {
    const auto one = hn::Xor(hn::Load(lanes, &left[word]), hn::Load(lanes, &right[word]));
    hn::Store(one, lanes, &target[word]);
  }
}

template <typename Lanes>
HWY_INLINE uint64_t to_bits(Lanes lanes, hn::Mask<Lanes> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(lanes, mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

// One bit for each of up to 64 words: whether it is not zero.
HWY_INLINE uint64_t used_words(Bits words) {
  const WordLanes lanes;
  uint64_t used = 0;
  for (size_t word = 0; word < words.size(); word += hn::Lanes(lanes)) {
    used |= to_bits(lanes, hn::Ne(hn::Load(lanes, &words[word]), hn::Zero(lanes))) << word;
  }
  return used;
}

}  // namespace riffle::local::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
