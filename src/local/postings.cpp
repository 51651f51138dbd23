#include "local/postings.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "local/coder.h"
#include "local/costs.h"

namespace riffle::local {
namespace {

// Visits each row's distinct codes.
template <typename Visit>
void for_each_posting(const CodeLists& lists, Code codes, Visit visit) {
  Array<RowNumber> last_row(codes, std::numeric_limits<RowNumber>::max());
  for (RowNumber row = 0; row < lists.rows(); ++row) {
    for (const Code code : lists[row]) {
      if (std::exchange(last_row[code], row) != row) {
        visit(code, row);
      }
    }
  }
}

}  // namespace

Postings::Postings(const CodeLists& lists, Code codes) : rows_(lists.rows()) {
  Array<uint32_t> sizes(codes);
  for_each_posting(lists, codes, [&](Code code, RowNumber) { ++sizes[code]; });

  // From here on a bitmap is ten times as quick as a list, and at most a few times as large.
  const size_t frequent_size = std::max<size_t>(rows_ / 48, 64);
  Array<uint64_t> starts(codes + 1);
  Array<uint64_t> next(codes);  // A place in the lists, or the index of a bitmap.
  for (Code code = 0; code < codes; ++code) {
    const bool is_frequent = sizes[code] >= frequent_size;
    next[code] = is_frequent ? frequent_.size() : starts[code];
    starts[code + 1] = starts[code] + (is_frequent ? 0 : sizes[code]);
    if (is_frequent) {
      frequent_.push_back({code, sizes[code]});
    }
  }

  bitmaps_ = BitmapTable(frequent_.size(), rows_);
  Array<RowNumber> listed(starts.back());
  for_each_posting(lists, codes, [&](Code code, RowNumber row) {
    if (sizes[code] >= frequent_size) {
      set_bit(bitmaps_[next[code]], row);
    } else {
      listed[next[code]++] = row;
    }
  });
  listed_ = PackedArray(listed);
  starts_ = PackedArray(starts);
}

template <typename Visit>
void Postings::for_each_frequent(std::span<const CodeRange> ranges, Visit visit) const {
  size_t index = 0;
  for (const CodeRange range : ranges) {
    for (; index < frequent_.size() && frequent_[index].code < range.end; ++index) {
      if (frequent_[index].code >= range.begin) {
        visit(index);
      }
    }
  }
}

Bitmap Postings::rows_with(std::span<const CodeRange> ranges) const {
  Bitmap rows = Bitmap::none(rows_);
  const MutableBits bits = rows.bits();
  for_each_frequent(ranges, [&](size_t index) { or_bits(bits, bitmaps_[index]); });
  for (const CodeRange range : ranges) {
    listed_.for_each(starts_[range.begin], starts_[range.end],
                     [bits](size_t row) { set_bit(bits, row); });
  }
  return rows;
}

Postings::Estimate Postings::estimate(std::span<const CodeRange> ranges) const {
  const double pass = cost::kBitmapRow * static_cast<double>(rows_);
  Estimate estimate{0, pass};
  for (const CodeRange range : ranges) {
    const auto listed = static_cast<double>(starts_[range.end] - starts_[range.begin]);
    estimate.rows += listed;
    estimate.cost += cost::kLookup + cost::kListedRow * listed;
  }
  for_each_frequent(ranges, [&](size_t index) {
    estimate.rows += frequent_[index].rows;
    estimate.cost += pass;
  });
  return estimate;
}

std::vector<uint32_t> Postings::counts() const {
  std::vector<uint32_t> counts(starts_.size() - 1);
  for (Code code = 0; code < counts.size(); ++code) {
    counts[code] = static_cast<uint32_t>(starts_[code + 1] - starts_[code]);
  }
  for (const Frequent& frequent : frequent_) {
    counts[frequent.code] = frequent.rows;
  }
  return counts;
}

std::vector<uint32_t> Postings::counts(const Bitmap& rows) const {
  std::vector<uint32_t> counts(starts_.size() - 1);
  const Bits bits = rows.bits();
  for (Code code = 0; code < counts.size(); ++code) {
    uint32_t count = 0;
    listed_.for_each(starts_[code], starts_[code + 1],
                     [&](size_t row) { count += test_bit(bits, row) ? 1 : 0; });
    counts[code] = count;
  }
  for (size_t index = 0; index < frequent_.size(); ++index) {
    counts[frequent_[index].code] = static_cast<uint32_t>(count_common_bits(bits, bitmaps_[index]));
  }
  return counts;
}

size_t Postings::memory_bytes() const {
  return frequent_.size() * sizeof(Frequent) + bitmaps_.memory_bytes() + listed_.memory_bytes() +
         starts_.memory_bytes();
}

}  // namespace riffle::local
