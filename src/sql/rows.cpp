#include "sql/rows.h"

#include <fmt/core.h>

#include <charconv>

#include "model/text.h"
#include "riffle/error.h"

namespace riffle::sql {

int64_t Rows::integer(size_t column) const {
  const std::string_view text = cells_[column].value_or("NULL");
  const char* last = text.data() + text.size();
  int64_t number = 0;
  const auto [end, failure] = std::from_chars(text.data(), last, number);
  if (failure != std::errc() || end != last) {
    throw Error(ErrorCode::unavailable,
                fmt::format("the database gave {} for {}, where an integer was expected",
                            excerpt(text), excerpt(columns_[column].name)));
  }
  return number;
}

}  // namespace riffle::sql
