#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "riffle/error.h"

namespace riffle {

enum class JsonKind : uint8_t { null, boolean, number, string, array, object };

// One value of a parsed document. It keeps its source bytes, so numbers never lose a digit.
struct Json {
  JsonKind kind = JsonKind::null;
  std::string_view key{};            // Its name in the enclosing object, unescaped.
  std::string_view text{};           // A string's contents, unescaped; otherwise `source`.
  std::string_view source{};         // As written.
  std::span<const Json> children{};  // An array's elements or an object's members, in order.

  // The last member of that name, or null.
  const Json* find(std::string_view name) const;
};

// For messages: the value as written, cut short if it is long.
std::string describe(const Json& value);

// Validates and parses JSON of up to limits::kDepth levels. Reuse one for many documents.
class JsonParser {
 public:
  JsonParser();
  JsonParser(JsonParser&&) noexcept;
  JsonParser& operator=(JsonParser&&) noexcept;
  ~JsonParser();

  // The result lives until the next call. Bad JSON throws an Error with `code`.
  const Json& parse(std::string_view json, ErrorCode code);

 private:
  class State;
  std::unique_ptr<State> state_;
};

// Whether `text` is a number as JSON writes it.
bool is_json_number(std::string_view text);

// Appends `text`, which must be UTF-8, as a JSON string.
void append_quoted(std::string& out, std::string_view text);
std::string to_json_string(std::string_view text);

// Valid JSON without the white space between its tokens.
std::string minified(std::string_view json);

// Writes an array's brackets and commas into `out`, around what `append_item` appends to it.
template <typename Items, typename AppendItem>
void append_array(std::string& out, const Items& items, const AppendItem& append_item) {
  out += '[';
  for (bool first = true; const auto& item : items) {
    if (!std::exchange(first, false)) {
      out += ',';
    }
    append_item(item);
  }
  out += ']';
}

// Writes the braces, commas and names of one object into `out`.
class ObjectWriter {
 public:
  explicit ObjectWriter(std::string& out) : out_(out) { out_ += '{'; }

  // Starts a member. Append its value to the result.
  std::string& member(std::string_view name);
  void close() { out_ += '}'; }

 private:
  std::string& out_;
  bool empty_ = true;
};

}  // namespace riffle
