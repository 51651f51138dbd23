#include "local/kernels.h"

#include <algorithm>
#include <array>
#include <bit>

#define HWY_WANT_AVX3_DL  // It counts the bits of a vector in one instruction.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "local/kernels.cpp"
#include <hwy/foreach_target.h>
// It must come second.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace riffle::local::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WordLanes = hn::CappedTag<uint64_t, kBlockWords>;
using ByteLanes = hn::CappedTag<uint8_t, 64>;

size_t count_common(Bits left, Bits right) {
  const WordLanes lanes;
  auto sums = hn::Zero(lanes);
  for (size_t word = 0; word < left.size(); word += hn::Lanes(lanes)) {
    const auto common = hn::And(hn::Load(lanes, &left[word]), hn::Load(lanes, &right[word]));
    sums = hn::Add(sums, hn::PopulationCount(common));
  }
  return hn::GetLane(hn::SumOfLanes(lanes, sums));
}

void intersect(MutableBits target, Bits other) {
  const WordLanes lanes;
  for (size_t word = 0; word < target.size(); word += hn::Lanes(lanes)) {
    const auto both = hn::And(hn::Load(lanes, &target[word]), hn::Load(lanes, &other[word]));
    hn::Store(both, lanes, &target[word]);
  }
}

void unite(MutableBits target, Bits other) {
  const WordLanes lanes;
  for (size_t word = 0; word < target.size(); word += hn::Lanes(lanes)) {
    const auto either = hn::Or(hn::Load(lanes, &target[word]), hn::Load(lanes, &other[word]));
    hn::Store(either, lanes, &target[word]);
  }
}

void invert(MutableBits target) {
  const WordLanes lanes;
  for (size_t word = 0; word < target.size(); word += hn::Lanes(lanes)) {
    hn::Store(hn::Not(hn::Load(lanes, &target[word])), lanes, &target[word]);
  }
}

void flip(MutableBits target, Bits left, Bits right) {
  const WordLanes lanes;
  for (size_t word = 0; word < target.size(); word += hn::Lanes(lanes)) {
    const auto differ = hn::Xor(hn::Load(lanes, &left[word]), hn::Load(lanes, &right[word]));
    hn::Store(hn::Xor(hn::Load(lanes, &target[word]), differ), lanes, &target[word]);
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

// Matches a pattern against all the values of a chunk at once, with one bit for each byte.
//
// A marker before a byte means that the steps so far match the text up to there. A step over a byte
// is then an AND and a shift. A step over a run is an addition: adding a marker to the run's bits
// carries it to the run's end. What a step shifts or carries out of a chunk enters the next.
class ChunkScanner {
 public:
  static constexpr size_t kLines = 64;
  static constexpr size_t kBytes = 64 * kLines;

  ChunkScanner(const SeparatedValues& values, std::span<const ScanStep> steps)
      : values_(values), steps_(steps), carries_(steps.size()) {}

  void scan(size_t start, std::vector<uint32_t>& found) {
    bytes_ = reinterpret_cast<const uint8_t*>(values_.bytes) + start;
    lines_ = std::min(kLines, (values_.last - start) / 64 + 1);
    find_separators(start);
    markers_.fill(~uint64_t{0});
    bool any_marker = true;
    for (size_t step = 0; step < steps_.size(); ++step) {
      if (any_marker || carries_[step] != 0) {
        any_marker = apply(steps_[step], carries_[step]) != 0;
      }
    }
    collect(found);
  }

 private:
  using Lines = std::array<uint64_t, kLines>;

  HWY_INLINE uint64_t equal_to(size_t line, uint8_t byte) const {
    const ByteLanes lanes;
    uint64_t bits = 0;
    for (size_t at = 0; at < 64; at += hn::Lanes(lanes)) {
      const auto bytes = hn::Load(lanes, bytes_ + 64 * line + at);
      bits |= to_bits(lanes, hn::Eq(bytes, hn::Set(lanes, byte))) << at;
    }
    return bits;
  }

  HWY_INLINE uint64_t within(size_t line, ScanStep::ByteRange range) const {
    const ByteLanes lanes;
    const auto first = hn::Set(lanes, range.first);
    const auto size = hn::Set(lanes, static_cast<uint8_t>(range.last - range.first + 1));
    uint64_t bits = 0;
    for (size_t at = 0; at < 64; at += hn::Lanes(lanes)) {
      const auto bytes = hn::Load(lanes, bytes_ + 64 * line + at);
      bits |= to_bits(lanes, hn::Lt(hn::Sub(bytes, first), size)) << at;
    }
    return bits;
  }

  void find_separators(size_t start) {
    const uint8_t separator = values_.separator;
    for (size_t line = 0, lines = lines_; line < lines; ++line) {
      separators_[line] = equal_to(line, separator);
    }
    if (start <= values_.begin) {
      separators_[0] &= ~uint64_t{0} << (values_.begin - start);
    }
    if (values_.last - start < kBytes) {
      separators_[lines_ - 1] &= ~uint64_t{0} >> (63 - values_.last % 64);
    }
  }

  // These return the union of the markers' words.
  uint64_t apply(const ScanStep& step, uint64_t& carry) {
    switch (step.kind) {
      case ScanStep::Kind::byte:
        return step_over_byte(step.ranges, carry);
      case ScanStep::Kind::continuation:
        return step_over_continuation(carry);
      case ScanStep::Kind::star:
        break;
    }
    return spread(carry);
  }

  uint64_t step_over_byte(std::span<const ScanStep::ByteRange> ranges, uint64_t& carry) {
    const size_t lines = lines_;
    alignas(64) std::array<uint64_t, 1 + kLines> kept{carry};
    for (const ScanStep::ByteRange range : ranges) {
      for (size_t line = 0; line < lines; ++line) {
        kept[1 + line] |= within(line, range);
      }
    }
    for (size_t line = 0; line < kLines; ++line) {
      kept[1 + line] &= markers_[line];
    }
    uint64_t any = 0;
    for (size_t line = 0; line < kLines; ++line) {
      markers_[line] = kept[1 + line] << 1 | kept[line] >> 63;
      any |= markers_[line];
    }
    carry = kept[kLines] & uint64_t{1} << 63;
    return any;
  }

  // `markers` is a subset of `run`.
  static HWY_INLINE uint64_t add(uint64_t markers, uint64_t run, uint64_t& carry) {
    const uint64_t sum = markers + run + carry;
    carry = (markers | (run & ~sum)) >> 63;
    return sum;
  }

  uint64_t step_over_continuation(uint64_t& carry_between_chunks) {
    uint64_t carry = carry_between_chunks;
    uint64_t any = 0;
    for (size_t line = 0, lines = lines_; line < lines; ++line) {
      const uint64_t run = within(line, {0x80, 0xBF});
      markers_[line] = (add(markers_[line] & run, run, carry) | markers_[line]) & ~run;
      any |= markers_[line];
    }
    carry_between_chunks = carry;
    return any;
  }

  uint64_t spread(uint64_t& carry_between_chunks) {
    uint64_t carry = carry_between_chunks;
    uint64_t any = 0;
    for (size_t line = 0, lines = lines_; line < lines; ++line) {
      const uint64_t run = ~separators_[line];
      markers_[line] |= add(markers_[line] & run, run, carry) ^ run;
      any |= markers_[line];
    }
    carry_between_chunks = carry;
    return any;
  }

  void collect(std::vector<uint32_t>& found) {
    size_t passed = separators_passed_;
    for (size_t line = 0, lines = lines_; line < lines; ++line) {
      const uint64_t separators = separators_[line];
      for (uint64_t ends = markers_[line] & separators; ends != 0; ends &= ends - 1) {
        const size_t before = passed + std::popcount(separators & ~ends & (ends - 1));
        if (before > 0) {
          found.push_back(static_cast<uint32_t>(before - 1));
        }
      }
      passed += std::popcount(separators);
    }
    separators_passed_ = passed;
  }

  alignas(64) Lines markers_{};
  alignas(64) Lines separators_{};
  SeparatedValues values_;
  std::span<const ScanStep> steps_;
  std::vector<uint64_t> carries_;  // By step.
  const uint8_t* bytes_ = nullptr;
  size_t lines_ = 0;
  size_t separators_passed_ = 0;
};

std::vector<uint32_t> scan(const SeparatedValues& values, std::span<const ScanStep> steps) {
  std::vector<uint32_t> found;
  ChunkScanner scanner(values, steps);
  for (size_t start = values.begin / 64 * 64; start <= values.last; start += ChunkScanner::kBytes) {
    scanner.scan(start, found);
  }
  return found;
}

}  // namespace riffle::local::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle::local {

HWY_EXPORT(count_common);
HWY_EXPORT(intersect);
HWY_EXPORT(unite);
HWY_EXPORT(invert);
HWY_EXPORT(flip);
HWY_EXPORT(list);
HWY_EXPORT(scan);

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

void flip_difference(MutableBits target, Bits left, Bits right) {
  HWY_DYNAMIC_DISPATCH(flip)(target, left, right);
}

void list_bits(Bits bits, uint32_t* numbers) {
  HWY_DYNAMIC_DISPATCH(list)(bits, numbers);
}

std::vector<uint32_t> scan_values(const SeparatedValues& values, std::span<const ScanStep> steps) {
  return HWY_DYNAMIC_DISPATCH(scan)(values, steps);
}

}  // namespace riffle::local
#endif
