#include "local/ordering.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "local/costs.h"

namespace riffle::local {

Ordering::Ordering(std::span<const Code> codes, Code absent) {
  Array<uint32_t> starts(size_t{absent} + 2);
  for (const Code code : codes) {
    ++starts[code + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  starts_ = PackedArray(starts);
  choose_cuts(starts);

  Array<RowNumber> rows(codes.size());
  for (RowNumber row = 0; row < codes.size(); ++row) {
    rows[starts[codes[row]]++] = row;
  }
  rows_ = PackedArray(rows);

  before_ = BitmapTable(cuts_.size(), size());
  for (size_t cut = 1; cut < cuts_.size(); ++cut) {
    std::ranges::copy(before_[cut - 1], before_[cut].begin());
    flip_listed(cuts_[cut - 1], cuts_[cut], before_[cut]);
  }
}

// A field with few values can afford cuts wherever a bitmap is quicker than a list.
size_t Ordering::frequent_size() const {
  const size_t rows = starts_[starts_.size() - 1];
  return std::max<size_t>(rows / (starts_.size() <= 66 ? 512 : 128), 64);
}

void Ordering::choose_cuts(std::span<const uint32_t> starts) {
  const uint32_t rows = starts.back();
  const uint32_t spacing = std::max<uint32_t>(rows / 32 + 1, 256);
  const auto cut_at = [&](uint32_t position) {
    while (position - cuts_.back() > spacing) {
      cuts_.push_back(cuts_.back() + spacing);
    }
    if (position > cuts_.back()) {
      cuts_.push_back(position);
    }
  };
  const size_t frequent = frequent_size();
  cuts_.push_back(0);
  for (size_t code = 0; code + 1 < starts.size(); ++code) {
    if (starts[code + 1] - starts[code] >= frequent) {
      ++frequent_codes_;
      rows_of_frequent_codes_ += starts[code + 1] - starts[code];
      cut_at(starts[code]);
      cut_at(starts[code + 1]);
    }
  }
  cut_at(rows);
}

size_t Ordering::nearest_cut(size_t position) const {
  const auto next = static_cast<size_t>(std::ranges::lower_bound(cuts_, position) - cuts_.begin());
  return next > 0 && position - cuts_[next - 1] < cuts_[next] - position ? next - 1 : next;
}

size_t Ordering::count_before_cut(size_t cut, const Bitmap& rows) const {
  return count_common_bits(before_[cut], rows.bits());
}

size_t Ordering::count_between(size_t begin, size_t end, const Bitmap& rows) const {
  const Bits bits = rows.bits();
  size_t count = 0;
  rows_.for_each(begin, end, [&](size_t row) { count += test_bit(bits, row) ? 1 : 0; });
  return count;
}

// A row has one code, so no range flips another's rows back.
Bitmap Ordering::rows_with(std::span<const CodeRange> ranges) const {
  std::optional<Bitmap> rows;
  for (const CodeRange range : ranges) {
    const size_t begin = start(range.begin);
    const size_t end = start(range.end);
    if (is_quicker_by_cuts(begin, end)) {
      if (rows) {
        rows->unite(rows_by_cuts(begin, end));
      } else {
        rows = rows_by_cuts(begin, end);
      }
      continue;
    }
    if (!rows) {
      rows = Bitmap::none(size());
    }
    flip_listed(begin, end, rows->bits());
  }
  return rows ? std::move(*rows) : Bitmap::none(size());
}

bool Ordering::is_quicker_by_cuts(size_t begin, size_t end) const {
  const auto edge = [this](size_t position) {
    return distance_between(position, cuts_[nearest_cut(position)]);
  };
  const size_t pass = positions_per_pass();
  return end - begin > pass && edge(begin) + edge(end) + pass < end - begin;
}

Bitmap Ordering::rows_by_cuts(size_t begin, size_t end) const {
  const size_t first = nearest_cut(begin);
  const size_t last = nearest_cut(end);
  Bitmap rows = Bitmap::difference(size(), before_[first], before_[last]);
  flip_listed(begin, cuts_[first], rows.bits());
  flip_listed(end, cuts_[last], rows.bits());
  return rows;
}

void Ordering::flip_listed(size_t from, size_t to, MutableBits bits) const {
  rows_.for_each(std::min(from, to), std::max(from, to),
                 [bits](size_t row) { flip_bit(bits, row); });
}

std::vector<uint32_t> Ordering::counts() const {
  std::vector<uint32_t> counts(starts_.size() - 2);
  uint32_t* count = counts.data();
  size_t begin = 0;
  starts_.for_each(1, starts_.size() - 1, [&](size_t end) {
    *count++ = static_cast<uint32_t>(end - std::exchange(begin, end));
  });
  return counts;
}

std::vector<uint32_t> Ordering::counts(const Bitmap& rows) const {
  std::vector<uint32_t> counts(starts_.size() - 2);
  const size_t frequent = frequent_size();
  size_t before = 0;
  for (Code code = 0; code < counts.size(); ++code) {
    const size_t begin = start(code);
    const size_t end = start(code + 1);
    const size_t count = end - begin >= frequent ? count_before_cut(nearest_cut(end), rows) - before
                                                 : count_between(begin, end, rows);
    counts[code] = static_cast<uint32_t>(count);
    before += count;
  }
  return counts;
}

double Ordering::cost_of_counts() const {
  return cost::kListedRow * static_cast<double>(size() - rows_of_frequent_codes_ +
                                                frequent_codes_ * positions_per_pass());
}

size_t Ordering::positions_per_pass() const {
  return size() / static_cast<size_t>(cost::kListedRow / cost::kBitmapRow);
}

size_t Ordering::memory_bytes() const {
  return rows_.memory_bytes() + starts_.memory_bytes() + cuts_.size() * sizeof(uint32_t) +
         before_.memory_bytes();
}

}  // namespace riffle::local
