#pragma once

#include <cstdint>
#include <deque>
#include <string_view>

namespace riffle::io {

// Tells whether values repeat, in eight bytes for each. Two whose hashes collide count as a repeat,
// so the error is never to call a repeated id distinct.
class DistinctValues {
 public:
  void add(std::string_view value);

  // How many values equal an earlier one.
  uint64_t count_repeats();

 private:
  std::deque<uint64_t> codes_;
};

}  // namespace riffle::io
