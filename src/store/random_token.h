#pragma once

#include <unistd.h>

#include <cstdint>

#include "riffle/error.h"

namespace riffle::store {

// 62 random bits, and never 0. They come from the kernel, so that a forked process repeats none.
inline uint64_t random_token() {
  uint64_t bits = 0;
  if (getentropy(&bits, sizeof bits) != 0) {
    throw Error(ErrorCode::internal, "no random numbers");
  }
  return (bits >> 2) + 1;
}

}  // namespace riffle::store
