#include "redis/topology.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "redis/discovery.h"
#include "riffle/error.h"

namespace riffle::redis {
namespace {

using namespace std::chrono_literals;

// A Cluster node says when it has lost a slot. A master that Sentinel has replaced does not know,
// and goes on serving for seconds, so Sentinel is asked again and again.
constexpr Clock::duration kSentinelAnswerLifetime = 100ms;
constexpr Clock::duration kNodeAnswerLifetime = 24h;
constexpr Clock::duration kUnconfirmedLifetime = 5s;

// For each informant, unless it is the last hope of any layout at all.
constexpr Clock::duration kInformantLimit = 1s;

std::unique_ptr<const Tls> make_tls(const Url& url, const TlsOptions& options) {
  if (url.tls) {
    return std::make_unique<const Tls>(options, url.addresses.front().host);
  }
  if (!options.ca_file.empty() || !options.certificate_file.empty() || !options.key_file.empty()) {
    throw Error(ErrorCode::invalid_setting,
                "TLS files are set, but the Redis URL is not encrypted: start it with rediss");
  }
  return nullptr;
}

bool holds(const std::vector<Address>& addresses, const Address& address) {
  return std::find(addresses.begin(), addresses.end(), address) != addresses.end();
}

void move_to_back(std::vector<Address>& addresses, const Address& address) {
  std::stable_partition(addresses.begin(), addresses.end(),
                        [&](const Address& other) { return other != address; });
}

// The nodes of a Cluster and the URL's own, with those that were known before in their old order.
std::vector<Address> informants_of(const Layout& layout, const Url& url,
                                   std::vector<Address> known) {
  std::vector<Address> current = layout.masters;
  current.insert(current.end(), layout.replicas.begin(), layout.replicas.end());
  current.push_back(url.addresses.front());
  std::erase_if(known, [&](const Address& address) { return !holds(current, address); });
  for (const Address& address : current) {
    if (!holds(known, address)) {
      known.push_back(address);
    }
  }
  return known;
}

}  // namespace

Topology::Topology(Url url, const Options& options)
    : url_(std::move(url)),
      address_(url_.to_string()),
      tls_(make_tls(url_, options.tls)),
      pool_(url_.login, tls_.get()),
      sentinel_pool_({options.sentinel_user, options.sentinel_password}, tls_.get()),
      informants_(url_.addresses) {}

std::shared_ptr<const Layout> Topology::layout(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  if (Clock::now() < trusted_until_) {
    return layout_;
  }
  lock.unlock();
  try {
    Layout found = discover(deadline);
    lock.lock();
    adopt(std::move(found),
          url_.master_name.empty() ? kNodeAnswerLifetime : kSentinelAnswerLifetime);
  } catch (const std::runtime_error&) {
    lock.lock();
    if (!layout_) {
      throw;
    }
    Layout last = *layout_;
    last.is_supervised = false;
    adopt(std::move(last), kUnconfirmedLifetime);
  }
  return layout_;
}

void Topology::doubt(const Address& suspect) {
  const std::lock_guard lock(mutex_);
  trusted_until_ = Clock::time_point::min();
  move_to_back(informants_, suspect);
}

Layout Topology::discover(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  const std::vector<Address> informants = informants_;
  const bool is_first = !layout_;
  lock.unlock();
  for (size_t i = 0;; ++i) {
    const bool is_last = i + 1 == informants.size();
    const Clock::time_point limit =
        is_first && is_last ? deadline : std::min(deadline, Clock::now() + kInformantLimit);
    try {
      return ask(informants[i], {limit});
    } catch (const std::runtime_error&) {  // A refused login too: the next may accept it.
      const std::lock_guard relock(mutex_);
      move_to_back(informants_, informants[i]);
      if (is_last) {
        throw;
      }
    }
  }
}

Layout Topology::ask(const Address& informant, const Patience& patience) {
  const bool is_sentinel = !url_.master_name.empty();
  Pool& pool = is_sentinel ? sentinel_pool_ : pool_;
  std::unique_ptr<Connection> connection = pool.take_open(informant, patience);
  Layout layout = is_sentinel ? ask_sentinel(*connection, url_.master_name, patience)
                              : ask_node(*connection, patience);
  pool.give_back(std::move(connection));
  return layout;
}

void Topology::adopt(Layout layout, Clock::duration lifetime) {
  if (layout_) {
    for (const Address& former : layout_->masters) {
      if (!layout.has_master(former)) {
        pool_.forget(former);
      }
    }
  }
  if (layout.is_cluster()) {
    informants_ = informants_of(layout, url_, std::move(informants_));
  }
  layout_ = std::make_shared<const Layout>(std::move(layout));
  trusted_until_ = Clock::now() + lifetime;
}

}  // namespace riffle::redis
