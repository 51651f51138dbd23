#pragma once

#include <string>
#include <string_view>

#include <boost/endian/conversion.hpp>

#include "riffle/error.h"

namespace riffle::store {

inline std::string_view take_bytes(std::string_view& bytes, size_t size) {
  if (size > bytes.size()) {
    throw Error(ErrorCode::data_loss, "a stored record is cut short");
  }
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

template <typename Number>
void append_little_endian(std::string& out, Number number) {
  boost::endian::native_to_little_inplace(number);
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <typename Number>
Number take_little_endian(std::string_view& bytes) {
  Number number{};
  take_bytes(bytes, sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
  return boost::endian::little_to_native(number);
}

}  // namespace riffle::store
