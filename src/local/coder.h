#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <boost/unordered/unordered_flat_map.hpp>

#include "local/dictionary.h"
#include "local/memory.h"

namespace riffle::local {

// Any number of codes for each row.
struct CodeLists {
  Array<uint64_t> starts{0};  // By row, and one more.
  Array<Code> codes;

  size_t rows() const { return starts.size() - 1; }
  std::span<const Code> operator[](size_t row) const {
    return {codes.data() + starts[row], codes.data() + starts[row + 1]};
  }
};

struct CodedValues {
  Dictionary dictionary;
  CodeLists lists;
};

// Turns rows of values into a dictionary and rows of codes. The values must outlive it.
class Coder {
 public:
  void add(std::string_view value);
  void end_row() { lists_.starts.push_back(lists_.codes.size()); }

  CodedValues finish() &&;

 private:
  struct Hash {
    using is_avalanching = void;
    size_t operator()(std::string_view value) const;
  };

  CodeLists lists_;                 // Until the end, of indexes into `values_`.
  Array<std::string_view> values_;  // Some may be equal.
  boost::unordered_flat_map<std::string_view, Code, Hash> indexes_;
};

}  // namespace riffle::local
