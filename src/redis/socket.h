#pragma once

#include <memory>

#include "redis/address.h"
#include "redis/stream.h"

namespace riffle::redis {

// A TCP or Unix socket that is closed on exec and raises no SIGPIPE.
std::unique_ptr<Stream> connect_socket(const Address& address, const Patience& patience);

}  // namespace riffle::redis
