#pragma once

#include "riffle/client.h"
#include "settings.h"

namespace riffle::cli {

// Serves HTTP until SIGINT or SIGTERM, and then lets the requests under way finish. A second signal
// ends the process at once.
void serve_until_stopped(const Client& client, const Settings& settings);

}  // namespace riffle::cli
