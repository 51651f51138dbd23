#include "io/json_splitter.h"

#include "model/limits.h"
#include "model/text.h"

namespace riffle::io {

JsonSplitter::Framing JsonSplitter::framing_of(std::string_view sample) {
  sample = trimmed(sample);
  const std::string_view first_line = trimmed(sample.substr(0, sample.find('\n')));
  return first_line.starts_with('[') || first_line == "{" ? Framing::brackets : Framing::lines;
}

void JsonSplitter::feed(std::string_view block) {
  if (framing_ == Framing::lines) {
    return feed_lines(block);
  }
  for (size_t position = 0; position < block.size();) {
    const size_t start = in_record_ ? position : skip_to_record(block, position);
    if (!in_record_) {
      return;
    }
    position = skip_record(block, start);
    const std::string_view part = block.substr(start, position - start);
    if (in_record_) {
      return hold(part);
    }
    emit(part);
  }
}

void JsonSplitter::finish() {
  if (framing_ == Framing::lines) {
    emit({});
  } else if (in_record_) {
    sink_.refuse({record_line_}, "the record that starts here is still open at the file's end");
  } else if (in_array_) {
    sink_.refuse({line_}, "the file ends before its array does, so it may have been cut short");
  }
}

void JsonSplitter::feed_lines(std::string_view block) {
  for (size_t end = block.find('\n'); end != std::string_view::npos; end = block.find('\n')) {
    emit(block.substr(0, end));
    block.remove_prefix(end + 1);
    ++record_line_;
  }
  hold(block);
}

size_t JsonSplitter::skip_to_record(std::string_view block, size_t position) {
  for (; position < block.size(); ++position) {
    const char byte = block[position];
    if (byte == '\n') {
      ++line_;
    } else if (byte == (in_array_ ? ']' : '[')) {
      in_array_ = !in_array_;
    } else if (byte != ',' && byte != ' ' && byte != '\t' && byte != '\r') {
      in_record_ = true;
      record_line_ = line_;
      break;
    }
  }
  return position;
}

// A record ends with its closing bracket. Anything else, which the sink will refuse, ends where the
// next record could begin.
size_t JsonSplitter::skip_record(std::string_view block, size_t position) {
  for (; position < block.size(); ++position) {
    const char byte = block[position];
    if (in_string_) {
      in_string_ = escaped_ || byte != '"';
      escaped_ = !escaped_ && byte == '\\';
    } else if (byte == '"') {
      in_string_ = true;
    } else if (byte == '{' || byte == '[') {
      ++depth_;
    } else if (depth_ == 0 && (byte == ',' || byte == '\n' || (byte == ']' && in_array_))) {
      in_record_ = false;
      return position;
    } else if (depth_ > 0 && (byte == '}' || byte == ']') && --depth_ == 0) {
      in_record_ = false;
      return position + 1;
    }
    line_ += byte == '\n' ? 1 : 0;
  }
  return position;
}

void JsonSplitter::hold(std::string_view part) {
  constexpr size_t kMostWithIndentation = 8 * limits::kRecordBytes;
  too_long_ = too_long_ || held_.size() + part.size() > kMostWithIndentation;
  if (!too_long_) {
    held_ += part;
  }
}

void JsonSplitter::emit(std::string_view last_part) {
  if (!held_.empty()) {
    hold(last_part);
  }
  const std::string_view record = trimmed(held_.empty() ? last_part : held_);
  if (too_long_) {
    sink_.refuse({record_line_}, "the record is larger than the limit of 1 MiB");
  } else if (!record.empty()) {
    sink_.add({record_line_}, record);
  }
  held_.clear();
  too_long_ = false;
}

}  // namespace riffle::io
