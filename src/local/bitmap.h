#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "local/bits.h"
#include "local/memory.h"

namespace riffle::local {

// A row's place in its segment, where rows are in id order.
using RowNumber = uint32_t;

inline bool test_bit(Bits bits, size_t row) {
  return (bits[row / 64] >> row % 64 & 1) != 0;
}

inline void set_bit(MutableBits bits, size_t row) {
  bits[row / 64] |= uint64_t{1} << row % 64;
}

inline void flip_bit(MutableBits bits, size_t row) {
  bits[row / 64] ^= uint64_t{1} << row % 64;
}

// A set of a segment's rows.
class Bitmap {
 public:
  static Bitmap none(size_t rows);
  static Bitmap all(size_t rows);
  static Bitmap difference(size_t rows, Bits left, Bits right);

  Bits bits() const { return words_; }
  MutableBits bits() { return words_; }

  bool contains(size_t row) const { return test_bit(words_, row); }
  size_t count() const { return count_bits(words_); }

  // There must be one.
  RowNumber first() const;

  // The rows in order. `count` must be count(), which callers already know.
  std::vector<RowNumber> list(size_t count) const;

  void insert(size_t row) { set_bit(words_, row); }
  void flip(size_t row) { flip_bit(words_, row); }
  void intersect(const Bitmap& other) { and_bits(words_, other.words_); }
  void unite(const Bitmap& other) { or_bits(words_, other.words_); }
  void invert();

 private:
  explicit Bitmap(size_t rows);  // Its words are unset.
  void clear_padding();

  size_t rows_;
  std::vector<uint64_t, Allocator<uint64_t, Lifetime::brief>> words_;
};

// A Bitmap that no longer changes, with what has been worked out about it. Keep it to one thread.
class RowSet {
 public:
  explicit RowSet(Bitmap bitmap) : bitmap_(std::move(bitmap)), size_(bitmap_.count()) {}

  const Bitmap& bitmap() const { return bitmap_; }
  size_t size() const { return size_; }

  std::span<const RowNumber> list() const {
    if (list_.size() != size_) {
      list_ = bitmap_.list(size_);
    }
    return list_;
  }

 private:
  Bitmap bitmap_;
  size_t size_;
  mutable std::vector<RowNumber> list_;
};

// Sets of a segment's rows, in one block of memory.
class BitmapTable {
 public:
  BitmapTable() = default;
  BitmapTable(size_t bitmaps, size_t rows);

  Bits operator[](size_t index) const { return {words_.data() + index * stride_, stride_}; }
  MutableBits operator[](size_t index) { return {words_.data() + index * stride_, stride_}; }

  size_t memory_bytes() const { return words_.size() * sizeof(uint64_t); }

 private:
  size_t stride_ = 0;
  Array<uint64_t> words_;
};

}  // namespace riffle::local
