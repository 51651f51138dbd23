#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "io/decoder.h"
#include "io/file.h"
#include "io/record_source.h"

namespace riffle::io {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

inline constexpr std::string_view kNotUtf8 =
    "the text is not valid UTF-8; name the file's encoding, as in --encoding GBK";

// A file's text in blocks, without its byte order mark. It can be read twice even from a pipe.
class TextReader {
 public:
  enum class Pass { first_of_two, last };

  // An empty `encoding` means UTF-8, which is then passed on unchecked.
  TextReader(File file, const std::string& encoding, Reporter reporter);

  // The first block, cut after its last whole line.
  std::string_view sample() const;

  // Gives `consume` each block from the start. A block may end anywhere.
  void read(Pass pass, const std::function<void(std::string_view block)>& consume);

 private:
  void read_block(std::string& block);

  File file_;
  std::unique_ptr<Decoder> decoder_;
  Reporter reporter_;
  bool at_end_ = false;
  std::string first_block_;
  uint64_t rest_start_ = 0;  // Where in `file_` the second block is.
};

}  // namespace riffle::io
