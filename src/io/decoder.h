#pragma once

#include <iconv.h>

#include <cstdint>
#include <string>

namespace riffle::io {

// Turns text in an encoding that iconv knows into UTF-8, a block at a time.
class Decoder {
 public:
  // Throws `invalid_request` if iconv does not know it.
  explicit Decoder(std::string encoding);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { iconv_close(converter_); }

  // Converts `block` in place. Bytes that the encoding does not allow throw `invalid_record`.
  void decode(std::string& block, bool is_last);

 private:
  std::string encoding_;
  iconv_t converter_;
  std::string undecoded_;  // The start of a character that the last block cut.
  uint64_t line_ = 1;
};

}  // namespace riffle::io
