#include "io/decoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "model/text.h"
#include "riffle/error.h"

namespace riffle::io {

Decoder::Decoder(std::string encoding)
    : encoding_(std::move(encoding)), converter_(iconv_open("UTF-8", encoding_.c_str())) {
  if (reinterpret_cast<intptr_t>(converter_) == -1) {
    throw Error(
        ErrorCode::invalid_request,
        fmt::format("unknown encoding {}; `iconv --list` gives the names", excerpt(encoding_)));
  }
}

void Decoder::decode(std::string& block, bool is_last) {
  constexpr size_t kMostGrowth = 12;  // In TSCII one byte can be four characters.
  undecoded_ += block;
  block.resize(undecoded_.size() * kMostGrowth + kMostGrowth);
  char* input = undecoded_.data();
  size_t input_left = undecoded_.size();
  char* output = block.data();
  size_t output_left = block.size();
  const bool stopped = iconv(converter_, &input, &input_left, &output, &output_left) == SIZE_MAX;
  const bool failed = stopped && (errno != EINVAL || is_last);
  if (is_last) {
    iconv(converter_, nullptr, nullptr, &output, &output_left);
  }

  block.resize(block.size() - output_left);
  undecoded_.erase(0, undecoded_.size() - input_left);
  line_ += std::ranges::count(block, '\n');
  if (failed) {
    throw Error(
        ErrorCode::invalid_record,
        fmt::format("line {}: the text is not valid {}; check --encoding", line_, encoding_));
  }
}

}  // namespace riffle::io
