#pragma once

#include <string_view>

#include "redis/connection.h"
#include "redis/layout.h"

namespace riffle::redis {

// Each asks one server where the masters are. They throw ConnectionError if another server, or a
// later try, might know, and `unavailable` if the settings are at fault.

// A lone server is its own master, and a Cluster node knows the others.
Layout ask_node(Connection& node, const Patience& patience);

Layout ask_sentinel(Connection& sentinel, std::string_view master_name, const Patience& patience);

}  // namespace riffle::redis
