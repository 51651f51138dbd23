#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "riffle/error.h"

namespace riffle::test {

// Whether `action` throws an Error with `code` whose message holds `words`.
template <typename Action>
testing::AssertionResult refuses(const Action& action, ErrorCode code,
                                 std::string_view words = "") {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == code &&
        std::string_view(error.what()).find(words) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << "it threw " << to_string(error.code()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "it did not throw";
}

}  // namespace riffle::test
