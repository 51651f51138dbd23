#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "local/memory.h"

namespace riffle::local {

static_assert(std::endian::native == std::endian::little);

// Immutable numbers below 2^56, in few bits each. What is stored is each one's distance from a
// straight line, so numbers that rise evenly, as many offsets do, take no bits at all.
class PackedArray {
 public:
  PackedArray() = default;
  explicit PackedArray(std::span<const uint32_t> numbers);
  explicit PackedArray(std::span<const uint64_t> numbers);

  size_t size() const { return size_; }
  size_t memory_bytes() const { return bytes_.size(); }

  uint64_t operator[](size_t index) const {
    return (read(bytes_.data(), index * width_) & mask_) + base_ + slope_ * index;
  }

  void prefetch(size_t index) const { __builtin_prefetch(bytes_.data() + index * width_ / 8); }

  // Visits the numbers at [begin, end).
  template <typename Visit>
  void for_each(size_t begin, size_t end, Visit visit) const {
    // Copies, which the compiler need not reload after each of the visitor's stores.
    const char* const bytes = bytes_.data();
    const size_t width = width_;
    const uint64_t mask = mask_;
    const uint64_t slope = slope_;
    uint64_t line = base_ + slope * begin;
    for (size_t bit = begin * width, left = end - begin; left > 0; bit += width, --left) {
      visit((read(bytes, bit) & mask) + line);
      line += slope;
    }
  }

 private:
  static uint64_t read(const char* bytes, size_t bit) {
    uint64_t word = 0;
    std::memcpy(&word, bytes + bit / 8, sizeof word);
    return word >> bit % 8;
  }

  template <typename Number>
  void fit_line(std::span<const Number> numbers);
  template <typename Number>
  void pack(std::span<const Number> numbers);

  Bytes bytes_;
  size_t size_ = 0;
  size_t width_ = 0;
  uint64_t mask_ = 0;
  uint64_t base_ = 0;  // Modulo 2^64.
  uint64_t slope_ = 0;
};

}  // namespace riffle::local
