#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "local/memory.h"

namespace riffle::local {

static_assert(std::endian::native == std::endian::little);

// Immutable numbers below 2^56, each in as many bits as the largest needs.
class PackedArray {
 public:
  PackedArray() = default;

  template <typename Number>
  explicit PackedArray(const Array<Number>& numbers) : size_(numbers.size()) {
    uint64_t all = 0;
    for (const uint64_t number : numbers) {
      all |= number;
    }
    width_ = std::bit_width(all);
    mask_ = (uint64_t{1} << width_) - 1;
    bytes_.assign(size_ * width_ / 8 + sizeof(uint64_t), '\0');

    char* next = bytes_.data();
    uint64_t pending = 0;
    size_t pending_bits = 0;
    for (const uint64_t number : numbers) {
      pending |= number << pending_bits;
      pending_bits += width_;
      std::memcpy(next, &pending, sizeof pending);
      next += pending_bits / 8;
      pending >>= pending_bits / 8 * 8;
      pending_bits %= 8;
    }
  }

  size_t size() const { return size_; }
  size_t memory_bytes() const { return bytes_.size(); }

  uint64_t operator[](size_t index) const { return read(bytes_.data(), index * width_) & mask_; }

  // Visits the numbers at [begin, end).
  template <typename Visit>
  void for_each(size_t begin, size_t end, Visit visit) const {
    // Copies, which the compiler need not reload after each of the visitor's stores.
    const char* const bytes = bytes_.data();
    const size_t width = width_;
    const uint64_t mask = mask_;
    for (size_t bit = begin * width, left = end - begin; left > 0; bit += width, --left) {
      visit(read(bytes, bit) & mask);
    }
  }

 private:
  static uint64_t read(const char* bytes, size_t bit) {
    uint64_t word = 0;
    std::memcpy(&word, bytes + bit / 8, sizeof word);
    return word >> bit % 8;
  }

  Bytes bytes_;
  size_t size_ = 0;
  size_t width_ = 0;
  uint64_t mask_ = 0;
};

}  // namespace riffle::local
