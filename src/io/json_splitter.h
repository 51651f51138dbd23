#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/record_source.h"

namespace riffle::io {

// Finds where each record of a JSON text begins and ends, holding at most one in memory. It leaves
// checking them to the sink.
class JsonSplitter {
 public:
  enum class Framing {
    lines,     // One record on each line, so a broken one costs only itself.
    brackets,  // The elements of an array, or objects one after another, laid out in any way.
  };

  JsonSplitter(Framing framing, RecordSink& sink) : framing_(framing), sink_(sink) {}

  // The framing of the text that begins with `sample`.
  static Framing framing_of(std::string_view sample);

  void feed(std::string_view block);
  void finish();

 private:
  void feed_lines(std::string_view block);
  size_t skip_to_record(std::string_view block, size_t position);
  size_t skip_record(std::string_view block, size_t position);
  void hold(std::string_view part);
  void emit(std::string_view last_part);

  Framing framing_;
  RecordSink& sink_;
  uint64_t line_ = 1;
  uint64_t record_line_ = 1;
  std::string held_;  // The part of the record that was in earlier blocks.
  bool too_long_ = false;

  bool in_array_ = false;
  bool in_record_ = false;
  bool in_string_ = false;
  bool escaped_ = false;
  size_t depth_ = 0;
};

}  // namespace riffle::io
