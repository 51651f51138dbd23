#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/notation.h"
#include "model/json.h"
#include "model/value.h"

namespace riffle::io {

// What has been seen of one field's values, and so which type holds them all unchanged.
class FieldEvidence {
 public:
  void add_cell(std::string_view cell, const Notation& notation);

  // `value` is not null, and is an array only inside another.
  void add_value(const Json& value, bool in_list);

  uint64_t count() const { return count_; }
  bool is_list() const { return in_list_; }

  // Whether it only ever holds other members.
  bool is_parent() const { return kinds_ == kObject; }

  // Absent if no type fits.
  std::optional<Type> type() const;

  // The type that it would have as the id, if it can be one.
  std::optional<Type> id_type() const;

  // Why it has no type, or which option would give it a better one than text.
  std::optional<std::string> remark() const;

 private:
  enum Kind : unsigned {
    kInteger = 1 << 0,
    kWideInteger = 1 << 1,  // An int that a double would round.
    kReal = 1 << 2,
    kBoolean = 1 << 3,
    kTime = 1 << 4,
    kUnreadNumber = 1 << 5,  // A number once its decimal mark is known.
    kUnreadTime = 1 << 6,    // A time once the order of day and month is known.
    kString = 1 << 7,
    kOversized = 1 << 8,
    kObject = 1 << 9,
  };

  static Kind kind_of_number(std::string_view number, bool is_literal);
  static Kind kind_of_string(std::string_view text);
  static Kind kind_of_cell(std::string_view cell, const Notation& notation);
  bool only(unsigned kinds) const { return kinds_ != 0 && (kinds_ & ~kinds) == 0; }

  unsigned kinds_ = 0;
  uint64_t count_ = 0;
  uint64_t numbers_ = 0;      // Of the cells.
  std::string first_string_;  // As an excerpt.
  bool in_list_ = false;
  bool outside_list_ = false;
  bool has_cell_ = false;
  bool has_literal_ = false;  // A JSON number or boolean, which a text field would refuse.
};

}  // namespace riffle::io
