#include "local/value_scan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "local/value_scan.cpp"
#include <hwy/foreach_target.h>
// It must come second.
#include "local/bits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace riffle::local::HWY_NAMESPACE {

using ByteLanes = hn::CappedTag<uint8_t, 64>;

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
    has_continuations_.reset();
    find_separators(start);
    markers_.fill(~uint64_t{0});
    has_markers_ = true;
    for (size_t step = 0; step < steps_.size(); ++step) {
      if (has_markers_ || carries_[step] != 0) {
        apply(steps_[step], carries_[step]);
      }
    }
    collect(found);
  }

 private:
  using Lines = std::array<uint64_t, kLines>;
  using Words = hn::Vec<WordLanes>;
  static constexpr ScanStep::ByteRange kContinuation{0x80, 0xBF};

  static HWY_INLINE Words load(const Lines& lines, size_t line) {
    return hn::Load(WordLanes(), &lines[line]);
  }

  template <typename Test>
  HWY_INLINE void mark_where(Lines& marks, Test test) const {
    const ByteLanes lanes;
    const uint8_t* const bytes = bytes_;
    const size_t lines = lines_;
#pragma GCC unroll 8
    for (size_t line = 0; line < lines; ++line) {
      uint64_t bits = 0;
      for (size_t at = 0; at < 64; at += hn::Lanes(lanes)) {
        bits |= to_bits(lanes, test(hn::Load(lanes, bytes + 64 * line + at))) << at;
      }
      marks[line] = bits;
    }
  }

  HWY_NOINLINE void mark(ScanStep::ByteRange range, Lines& marks) const {
    const ByteLanes lanes;
    const auto first = hn::Set(lanes, range.first);
    const auto size = hn::Set(lanes, static_cast<uint8_t>(range.last - range.first + 1));
    if (range.first == range.last) {
      mark_where(marks, [&](auto bytes) HWY_ATTR { return hn::Eq(bytes, first); });
    } else {
      mark_where(marks, [&](auto bytes) HWY_ATTR { return hn::Lt(hn::Sub(bytes, first), size); });
    }
  }

  void find_separators(size_t start) {
    mark({values_.separator, values_.separator}, separators_);
    if (start <= values_.begin) {
      separators_[0] &= ~uint64_t{0} << (values_.begin - start);
    }
    if (values_.last - start < kBytes) {
      separators_[lines_ - 1] &= ~uint64_t{0} >> (63 - values_.last % 64);
      std::fill(separators_.data() + lines_, separators_.data() + kLines, 0);
      return;
    }
    // The processor's own prefetching stalls while the steps run.
    for (size_t at = kBytes; at < std::min(2 * kBytes, values_.last - start); at += 64) {
      __builtin_prefetch(bytes_ + at);
    }
  }

  bool find_continuations() {
    if (!has_continuations_) {
      mark(kContinuation, continuations_);
      has_continuations_ = used_words(continuations_) != 0;
    }
    return *has_continuations_;
  }

  // `carry` is the bit that the step passes from one chunk to the next.
  void apply(const ScanStep& step, uint64_t& carry) {
    switch (step.kind) {
      case ScanStep::Kind::separator:
        return step_over(separators_, carry);
      case ScanStep::Kind::byte:
        mark_any_of(step.ranges);
        return step_over(passable_, carry);
      case ScanStep::Kind::lead:
        find_continuations();
        passable_ = separators_;
        unite(passable_, continuations_);
        invert(passable_);
        return step_over(passable_, carry);
      case ScanStep::Kind::continuation:
        if (find_continuations() || carry != 0) {
          spread_through(continuations_, carry);
          passable_ = continuations_;
          invert(passable_);
          intersect(markers_, passable_);
        }
        return;
      case ScanStep::Kind::star:
        passable_ = separators_;
        invert(passable_);
        return spread_through(passable_, carry);
    }
  }

  void mark_any_of(std::span<const ScanStep::ByteRange> ranges) {
    if (ranges.empty()) {
      passable_.fill(0);
      return;
    }
    mark(ranges.front(), passable_);
    for (const ScanStep::ByteRange range : ranges.subspan(1)) {
      mark(range, spare_);
      unite(passable_, spare_);
    }
  }

  void step_over(const Lines& passable, uint64_t& carry) {
    const WordLanes lanes;
    const Words last_lane = hn::Set(lanes, hn::Lanes(lanes) - 1);
    const auto one_lane_up =
        hn::IndicesFromVec(lanes, hn::And(hn::Add(hn::Iota(lanes, 0), last_lane), last_lane));
    Words shifted_out = hn::Set(lanes, carry);
    Words any = hn::Zero(lanes);
    for (size_t line = 0; line < kLines; line += hn::Lanes(lanes)) {
      const Words kept = hn::And(load(markers_, line), load(passable, line));
      const Words tops = hn::TableLookupLanes(hn::ShiftRight<63>(kept), one_lane_up);
      const Words shifted_in = hn::IfThenElse(hn::FirstN(lanes, 1), shifted_out, tops);
      const Words moved = hn::Or(hn::ShiftLeft<1>(kept), shifted_in);
      hn::Store(moved, lanes, &markers_[line]);
      any = hn::Or(any, moved);
      shifted_out = tops;
    }
    has_markers_ = !hn::AllTrue(lanes, hn::Eq(any, hn::Zero(lanes)));
    carry = hn::GetLane(shifted_out);
  }

  // Puts a marker on each byte of a run from its first marker on, and on the byte after it.
  // Adds word by word. A second addition, with one bit for each word, finds those that get a carry.
  void spread_through(const Lines& runs, uint64_t& carry) {
    const WordLanes lanes;
    uint64_t overflowed = 0;
    uint64_t full = 0;
    for (size_t line = 0; line < kLines; line += hn::Lanes(lanes)) {
      const Words run = load(runs, line);
      const Words sum = hn::Add(hn::And(load(markers_, line), run), run);
      overflowed |= to_bits(lanes, hn::Lt(sum, run)) << line;
      full |= to_bits(lanes, hn::Eq(sum, hn::Set(lanes, ~uint64_t{0}))) << line;
      hn::Store(sum, lanes, &spare_[line]);
    }
    const uint64_t carried = ((overflowed << 1 | carry) + full) ^ full;
    carry = (overflowed | (full & carried)) >> 63;
    const Words one = hn::Set(lanes, 1);
    for (size_t line = 0; line < kLines; line += hn::Lanes(lanes)) {
      const Words carries =
          hn::And(hn::Shr(hn::Set(lanes, carried >> line), hn::Iota(lanes, 0)), one);
      const Words reached = hn::Xor(hn::Add(load(spare_, line), carries), load(runs, line));
      hn::Store(hn::Or(load(markers_, line), reached), lanes, &markers_[line]);
    }
    has_markers_ = true;
  }

  void collect(std::vector<uint32_t>& found) {
    intersect(markers_, separators_);
    size_t counted_lines = 0;
    size_t passed = separators_passed_;
    for (uint64_t used = used_words(markers_); used != 0; used &= used - 1) {
      const size_t line = std::countr_zero(used);
      for (; counted_lines < line; ++counted_lines) {
        passed += std::popcount(separators_[counted_lines]);
      }
      for (uint64_t ends = markers_[line]; ends != 0; ends &= ends - 1) {
        const size_t before = passed + std::popcount(separators_[line] & ~ends & (ends - 1));
        if (before > 0) {
          found.push_back(static_cast<uint32_t>(before - 1));
        }
      }
    }
    separators_passed_ += count_common(separators_, separators_);
  }

  alignas(64) Lines markers_{};
  alignas(64) Lines separators_{};
  alignas(64) Lines continuations_{};
  alignas(64) Lines passable_{};
  alignas(64) Lines spare_{};
  SeparatedValues values_;
  std::span<const ScanStep> steps_;
  std::vector<uint64_t> carries_;  // By step.
  const uint8_t* bytes_ = nullptr;
  size_t lines_ = 0;
  size_t separators_passed_ = 0;
  bool has_markers_ = false;
  std::optional<bool> has_continuations_;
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

HWY_EXPORT(scan);

std::vector<uint32_t> scan_values(const SeparatedValues& values, std::span<const ScanStep> steps) {
  return HWY_DYNAMIC_DISPATCH(scan)(values, steps);
}

}  // namespace riffle::local
#endif
