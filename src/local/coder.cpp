#include "local/coder.h"

#include <utility>

#include <xxhash.h>

#include "local/value_sort.h"

namespace riffle::local {

size_t Coder::Hash::operator()(std::string_view value) const {
  return XXH3_64bits(value.data(), value.size());
}

// Hashing only spares the sort some repeats, so it stops once most values prove distinct.
void Coder::add(std::string_view value) {
  constexpr size_t kSample = size_t{1} << 16;
  auto index = static_cast<Code>(values_.size());
  if (index < kSample || 2 * size_t{index} < lists_.codes.size()) {
    index = indexes_.try_emplace(value, index).first->second;
  }
  if (index == values_.size()) {
    values_.push_back(value);
  }
  lists_.codes.push_back(index);
}

CodedValues Coder::finish() && {
  Array<std::string_view> distinct;
  distinct.reserve(values_.size());
  Array<Code> code_of(values_.size());
  for (const SortedValue& value : sort_values(values_, Reading::forwards)) {
    if (!value.repeats) {
      distinct.push_back(values_[value.index]);
    }
    code_of[value.index] = static_cast<Code>(distinct.size() - 1);
  }
  for (Code& code : lists_.codes) {
    code = code_of[code];
  }
  return {Dictionary(distinct), std::move(lists_)};
}

}  // namespace riffle::local
