#pragma once

// What the fuzzers share. Each defines check(), which aborts if a promise is broken.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "model/schema.h"
#include "model/text.h"
#include "riffle/error.h"

namespace riffle::fuzz {

// It may refuse the input by throwing an Error.
void check(std::string_view input);

inline void require(bool holds, const char* promise) {
  if (holds) {
    return;
  }
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

// Removes the first line, and returns it without its end.
inline std::string_view take_line(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

inline const Schema& schema_of_every_type() {
  static const Schema schema = Schema::parse(R"({"id": "i", "fields": {
      "i": "int", "t": "text", "k": "keyword", "f": "float", "b": "bool", "d": "timestamp",
      "l": "keyword[]", "n": "int[]"}})");
  return schema;
}

}  // namespace riffle::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    riffle::fuzz::check({reinterpret_cast<const char*>(data), size});
  } catch (const riffle::Error& error) {
    riffle::fuzz::require(error.code() != riffle::ErrorCode::internal,
                          "bad input is named as such");
    riffle::fuzz::require(riffle::is_utf8(error.what()), "a message can go into JSON");
  }
  return 0;
}
