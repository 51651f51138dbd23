#include "io/text_reader.h"

#include <optional>
#include <utility>

namespace riffle::io {

TextReader::TextReader(File file, const std::string& encoding, Reporter reporter)
    : file_(std::move(file)),
      decoder_(encoding.empty() ? nullptr : std::make_unique<Decoder>(encoding)),
      reporter_(std::move(reporter)) {
  read_block(first_block_);
  if (first_block_.starts_with(kByteOrderMark)) {
    first_block_.erase(0, kByteOrderMark.size());
  }
  if (file_.size()) {
    rest_start_ = file_.position();
  }
}

std::string_view TextReader::sample() const {
  const size_t last_line_end = first_block_.find_last_of("\r\n");
  return std::string_view(first_block_).substr(0, at_end_ ? std::string::npos : last_line_end);
}

void TextReader::read(Pass pass, const std::function<void(std::string_view)>& consume) {
  consume(first_block_);
  if (at_end_) {
    return;
  }

  std::optional<File> spool;
  if (pass == Pass::first_of_two && (!file_.size() || decoder_)) {
    spool = File::temporary();
  }
  for (std::string block; !at_end_;) {
    read_block(block);
    if (spool) {
      spool->write(block);
    }
    consume(block);
    const auto size = static_cast<double>(file_.size().value_or(0));
    reporter_.progress(size > 0 ? std::optional(static_cast<double>(file_.position()) / size)
                                : std::nullopt);
  }
  if (pass == Pass::last) {
    return;
  }

  if (spool) {
    file_ = std::move(*spool);
    decoder_.reset();
    rest_start_ = 0;
  }
  file_.seek(rest_start_);
  at_end_ = false;
}

void TextReader::read_block(std::string& block) {
  constexpr size_t kBlockBytes = size_t{256} << 10;
  block.clear();
  at_end_ = file_.read(block, kBlockBytes) < kBlockBytes;
  if (decoder_) {
    decoder_->decode(block, at_end_);
  }
}

}  // namespace riffle::io
