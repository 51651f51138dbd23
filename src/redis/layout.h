#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "redis/address.h"
#include "redis/reply.h"

namespace riffle::redis {

inline constexpr size_t kSlotCount = 16384;

// The Cluster slot of a key, or of its {tag}.
uint16_t slot_of(std::string_view key);

// Which server holds which keys, as last heard.
struct Layout {
  // Of the reply to CLUSTER SLOTS from the node at `asked`. A slot that no node serves goes to the
  // first master, which will say so.
  static Layout of_cluster(const Reply& slots, const Address& asked);

  bool is_cluster() const { return !owners.empty(); }
  bool has_master(const Address& address) const;
  const Address& master_of(uint16_t slot) const { return masters[is_cluster() ? owners[slot] : 0]; }

  std::vector<Address> masters;     // Sorted, and never empty.
  std::vector<Address> replicas{};  // Of a Cluster.
  std::vector<uint16_t> owners{};   // Of a Cluster: by slot, an index into `masters`.

  // A Sentinel or Cluster node answered, so a master that is down may yet be replaced.
  bool is_supervised = false;
};

}  // namespace riffle::redis
