#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string_view>

namespace riffle::test {

inline testing::AssertionResult mentions(std::string_view text,
                                         std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (text.find(part) != std::string_view::npos) {
      continue;
    }
    return testing::AssertionFailure() << "\"" << part << "\" is not in: " << text;
  }
  return testing::AssertionSuccess();
}

}  // namespace riffle::test
