#pragma once

#include <cstddef>

namespace riffle::local {

// As std::partition_point, over the numbers [begin, end).
template <typename IsBefore>
size_t bisect(size_t begin, size_t end, IsBefore is_before) {
  while (begin < end) {
    const size_t middle = begin + (end - begin) / 2;
    if (is_before(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

}  // namespace riffle::local
