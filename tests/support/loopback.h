#pragma once

#include <cstdint>

namespace riffle::test {

// A loopback port that nothing listens on.
uint16_t free_port();

// Each gives a blocking socket for the caller to close, or -1.
int listen_on_loopback(uint16_t port);
int connect_to_loopback(uint16_t port);

}  // namespace riffle::test
