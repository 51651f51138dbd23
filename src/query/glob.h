#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace riffle {

// A pattern that matches one whole value, by code point. CONTAINS and ENDS WITH are globs too.
class Glob {
 public:
  // One code point that is in `ranges`, or if `negated` is not. `?` is the negated empty class.
  struct Class {
    std::vector<std::pair<char32_t, char32_t>> ranges;  // Inclusive.
    bool negated = false;

    bool contains(char32_t code_point) const;
  };

  // A run of literal text, or else a class.
  struct Atom {
    std::string literal;
    Class one_of;
  };

  // What lies between two stars, or between a star and an end of the pattern.
  using Part = std::vector<Atom>;

  // `pattern` must be UTF-8. With `fold`, wildcards are read first and the rest is folded.
  // Throws `invalid_filter`.
  static Glob parse(std::string_view pattern, bool fold);
  static Glob containing(std::string_view literal);
  static Glob ending_with(std::string_view literal);

  bool matches(std::string_view value) const;

  // One more than there are stars. Only the first and the last can be empty.
  const std::vector<Part>& parts() const { return parts_; }

  // What every match starts and ends with; either may be empty.
  std::string_view prefix() const;
  std::string_view suffix() const;

  // Every run of literal text, in order, the prefix and suffix included.
  std::vector<std::string_view> literals() const;

  // The literal, if the whole pattern is `literal`, `literal*`, `*literal` or `*literal*`.
  std::optional<std::string_view> as_exact() const;
  std::optional<std::string_view> as_prefix() const;
  std::optional<std::string_view> as_suffix() const;
  std::optional<std::string_view> as_substring() const;

  // A pattern that parses to this.
  std::string to_string() const;

 private:
  explicit Glob(std::vector<Part> parts) : parts_(std::move(parts)) {}

  std::vector<Part> parts_;
};

}  // namespace riffle
