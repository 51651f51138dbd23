#include "local/packed_array.h"

#include <algorithm>
#include <limits>

namespace riffle::local {

// The level line, or else the one from the first number to the last, whichever stays nearer.
template <typename Number>
void PackedArray::fit_line(std::span<const Number> numbers) {
  const uint64_t rise = numbers.back() - std::min(numbers.front(), numbers.back());
  const uint64_t run = std::max<uint64_t>(size_ - 1, 1);
  width_ = 64;
  for (const uint64_t slope : {uint64_t{0}, (rise + run / 2) / run}) {
    int64_t lowest = std::numeric_limits<int64_t>::max();
    int64_t highest = std::numeric_limits<int64_t>::min();
    for (size_t index = 0; index < size_; ++index) {
      const auto distance = static_cast<int64_t>(numbers[index] - slope * index);
      lowest = std::min(lowest, distance);
      highest = std::max(highest, distance);
    }
    if (const size_t width = std::bit_width(static_cast<uint64_t>(highest - lowest));
        width < width_) {
      width_ = width;
      base_ = static_cast<uint64_t>(lowest);
      slope_ = slope;
    }
    if (2 * rise < run) {
      break;
    }
  }
}

template <typename Number>
void PackedArray::pack(std::span<const Number> numbers) {
  size_ = numbers.size();
  if (!numbers.empty()) {
    fit_line(numbers);
  }
  mask_ = (uint64_t{1} << width_) - 1;
  bytes_.assign(size_ * width_ / 8 + sizeof(uint64_t), '\0');

  char* next = bytes_.data();
  uint64_t pending = 0;
  size_t pending_bits = 0;
  uint64_t line = base_;
  for (const uint64_t number : numbers) {
    pending |= (number - line) << pending_bits;
    pending_bits += width_;
    std::memcpy(next, &pending, sizeof pending);
    next += pending_bits / 8;
    pending >>= pending_bits / 8 * 8;
    pending_bits %= 8;
    line += slope_;
  }
}

PackedArray::PackedArray(std::span<const uint32_t> numbers) {
  pack(numbers);
}

PackedArray::PackedArray(std::span<const uint64_t> numbers) {
  pack(numbers);
}

}  // namespace riffle::local
