#include "redis/layout.h"

#include <algorithm>
#include <boost/crc.hpp>
#include <set>

namespace riffle::redis {
namespace {

// A node with no host of its own is on the host that was asked.
Address address_of_node(const Reply& node, const Address& asked) {
  const bool has_host = !node[0].is_nil() && !node[0].string().empty();
  return {has_host ? std::string(node[0].string()) : asked.host,
          static_cast<uint16_t>(node[1].integer())};
}

}  // namespace

uint16_t slot_of(std::string_view key) {
  if (const size_t open = key.find('{'); open != std::string_view::npos) {
    const size_t close = key.find('}', open);
    if (close != std::string_view::npos && close > open + 1) {
      key = key.substr(open + 1, close - open - 1);
    }
  }
  boost::crc_xmodem_t crc;
  crc.process_bytes(key.data(), key.size());
  return crc.checksum() % kSlotCount;
}

// Each range is its first slot, its last, its master and then its replicas.
Layout Layout::of_cluster(const Reply& slots, const Address& asked) {
  std::set<Address> masters;
  std::set<Address> replicas;
  for (const Reply& range : slots.array()) {
    masters.insert(address_of_node(range[2], asked));
    for (const Reply& replica : range.array().subspan(3)) {
      replicas.insert(address_of_node(replica, asked));
    }
  }
  if (masters.empty()) {
    masters.insert(asked);
  }

  Layout layout{.masters = {masters.begin(), masters.end()},
                .replicas = {replicas.begin(), replicas.end()},
                .owners = std::vector<uint16_t>(kSlotCount),
                .is_supervised = true};
  for (const Reply& range : slots.array()) {
    const auto owner =
        std::distance(masters.begin(), masters.find(address_of_node(range[2], asked)));
    const size_t last = std::min(static_cast<size_t>(range[1].integer()), kSlotCount - 1);
    for (auto slot = static_cast<size_t>(range[0].integer()); slot <= last; ++slot) {
      layout.owners[slot] = static_cast<uint16_t>(owner);
    }
  }
  return layout;
}

bool Layout::has_master(const Address& address) const {
  return std::binary_search(masters.begin(), masters.end(), address);
}

}  // namespace riffle::redis
