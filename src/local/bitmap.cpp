#include "local/bitmap.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace riffle::local {
namespace {

size_t words_for(size_t rows) {
  return (rows / (64 * kBlockWords) + 1) * kBlockWords;
}

}  // namespace

Bitmap::Bitmap(size_t rows) : rows_(rows), words_(words_for(rows)) {}

Bitmap Bitmap::none(size_t rows) {
  Bitmap bitmap(rows);
  std::memset(bitmap.words_.data(), 0, bitmap.bits().size_bytes());
  return bitmap;
}

Bitmap Bitmap::all(size_t rows) {
  Bitmap bitmap(rows);
  std::memset(bitmap.words_.data(), 0xFF, bitmap.bits().size_bytes());
  bitmap.clear_padding();
  return bitmap;
}

Bitmap Bitmap::difference(size_t rows, Bits left, Bits right) {
  Bitmap bitmap(rows);
  xor_bits(bitmap.words_, left, right);
  return bitmap;
}

RowNumber Bitmap::first() const {
  const auto word = std::ranges::find_if(words_, [](uint64_t bits) { return bits != 0; });
  return static_cast<RowNumber>((word - words_.begin()) * 64 + std::countr_zero(*word));
}

std::vector<RowNumber> Bitmap::list(size_t count) const {
  std::vector<RowNumber> rows(count + kListSlack);
  list_bits(words_, rows.data());
  rows.resize(count);
  return rows;
}

void Bitmap::invert() {
  invert_bits(words_);
  clear_padding();
}

void Bitmap::clear_padding() {
  const MutableBits last = bits().subspan(rows_ / 64);
  last[0] &= (uint64_t{1} << rows_ % 64) - 1;
  std::ranges::fill(last.subspan(1), 0);
}

BitmapTable::BitmapTable(size_t bitmaps, size_t rows)
    : stride_(words_for(rows)), words_(bitmaps * stride_) {}

}  // namespace riffle::local
