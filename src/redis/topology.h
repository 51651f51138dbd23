#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "redis/layout.h"
#include "redis/pool.h"
#include "redis/tls.h"
#include "redis/url.h"
#include "riffle/options.h"

namespace riffle::redis {

// Keeps the layout of one Redis current, and the connections to its servers. Thread-safe. No lock
// is held while a server is asked, so a slow one holds up no caller past its own deadline.
class Topology {
 public:
  Topology(Url url, const Options& options);

  const std::string& address() const { return address_; }
  Pool& pool() { return pool_; }

  // Asks first, if the layout is in doubt. If no server answers it gives the last layout, as
  // unsupervised, and with none throws ConnectionError or `unavailable`.
  std::shared_ptr<const Layout> layout(Clock::time_point deadline);

  // Makes the next call of layout() ask. A `suspect` is asked last.
  void doubt(const Address& suspect);

 private:
  Layout discover(Clock::time_point deadline);
  Layout ask(const Address& informant, const Patience& patience);
  void adopt(Layout layout, Clock::duration lifetime);

  const Url url_;
  const std::string address_;
  const std::unique_ptr<const Tls> tls_;
  Pool pool_;
  Pool sentinel_pool_;

  std::mutex mutex_;
  std::shared_ptr<const Layout> layout_;
  Clock::time_point trusted_until_ = Clock::time_point::min();
  std::vector<Address> informants_;  // Whom to ask, the most promising first.
};

}  // namespace riffle::redis
