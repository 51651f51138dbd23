#pragma once

// A packed row is a record's indexed values:
//
//   kRowStart, then for each column: (kValueStart value)* kColumnEnd
//
// No value holds one of those three bytes, so nothing is escaped, rows can be laid end to end, and
// a plain substring search finds a value inside them.

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "model/schema.h"

namespace riffle {

inline constexpr char kRowStart = '\xFF';
inline constexpr char kColumnEnd = '\xFE';
inline constexpr char kValueStart = '\xFD';

// Removes the first of the pieces that each begin with their marker byte, and returns it whole.
inline std::string_view take_piece(std::string_view& pieces) {
  const std::string_view piece = pieces.substr(0, pieces.find(pieces.front(), 1));
  pieces.remove_prefix(piece.size());
  return piece;
}

// One column of one row: no value if absent, otherwise one, or a list's distinct values in order.
class Cell {
 public:
  class Iterator {
   public:
    explicit Iterator(std::string_view rest) : rest_(rest) { ++*this; }
    std::string_view operator*() const { return piece_.substr(1); }
    bool operator==(std::nullopt_t /*end*/) const { return piece_.empty(); }
    Iterator& operator++() {
      piece_ = rest_.empty() ? rest_ : take_piece(rest_);
      return *this;
    }

   private:
    std::string_view rest_;
    std::string_view piece_;
  };

  explicit Cell(std::string_view packed) : packed_(packed) {}

  Iterator begin() const { return Iterator(packed_); }
  static std::nullopt_t end() { return std::nullopt; }

  // For a column that is not a list.
  std::optional<std::string_view> value() const {
    return packed_.empty() ? std::nullopt : std::optional(packed_.substr(1));
  }

 private:
  std::string_view packed_;
};

// A view of a packed row. It finds columns only as far as they are asked for, so reuse one for
// many rows, and keep it to one thread.
class Row {
 public:
  Row() = default;
  explicit Row(std::string_view packed) { reset(packed); }

  void reset(std::string_view packed) {
    packed_ = packed;
    unread_ = packed.substr(1);
    cells_.clear();
  }

  std::string_view packed() const { return packed_; }
  std::string_view id() const { return packed_.substr(2, packed_.find(kColumnEnd) - 2); }

  Cell operator[](Column column) const {
    while (cells_.size() <= column) {
      const size_t end = unread_.find(kColumnEnd);
      cells_.emplace_back(unread_.substr(0, end));
      unread_.remove_prefix(end + 1);
    }
    return cells_[column];
  }

 private:
  std::string_view packed_;
  mutable std::string_view unread_;
  mutable std::vector<Cell> cells_;
};

}  // namespace riffle
