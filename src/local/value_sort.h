#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "local/memory.h"

namespace riffle::local {

enum class Reading { forwards, backwards };

struct SortedValue {
  uint64_t digit;  // Of no meaning afterwards.
  uint32_t index;  // Into the values.
  bool repeats;    // Whether it equals the value before it.
};

// The order of `values` by their bytes, read from the first or from the last.
Array<SortedValue> sort_values(std::span<const std::string_view> values, Reading reading);

}  // namespace riffle::local
