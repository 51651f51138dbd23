#include "support/cluster.h"

#include <algorithm>
#include <stdexcept>

namespace riffle::test {
namespace {

constexpr size_t kMasterCount = 3;
constexpr size_t kClusterSlots = 16384;

std::string id_of(const RedisServer& node) {
  return node.command({"CLUSTER", "MYID"}).front();
}

bool is_master(const RedisServer& node) {
  return node.info("role") == "master";
}

bool reports(const RedisServer& node, const std::string& line) {
  return node.command({"CLUSTER", "INFO"}).front().find(line) != std::string::npos;
}

// Valkey first tells its replicas, and refuses if they are slow to answer.
void set_slot(const RedisServer& node, const std::string& slot, const std::string& state,
              const RedisServer& other) {
  wait_until("the slot's state is set", [&] {
    try {
      node.command({"CLUSTER", "SETSLOT", slot, state, id_of(other)});
      return true;
    } catch (const std::runtime_error& error) {
      if (!std::string_view(error.what()).starts_with("NOREPLICAS")) {
        throw;
      }
      return false;
    }
  });
}

RedisServer& find_node(std::deque<RedisServer>& nodes,
                       const std::function<bool(const RedisServer&)>& is_wanted) {
  const auto found = std::find_if(nodes.begin(), nodes.end(), is_wanted);
  if (found == nodes.end()) {
    throw std::runtime_error("the Cluster has no such node");
  }
  return *found;
}

}  // namespace

RedisCluster::RedisCluster(bool with_replicas, const std::vector<std::string>& arguments) {
  const size_t size = with_replicas ? 2 * kMasterCount : kMasterCount;
  const std::string configuration =
      std::string("cluster-enabled yes\ncluster-allow-replica-migration no\n") +
      "cluster-replica-validity-factor 0\ncluster-node-timeout " +
      (with_replicas ? "1000" : "15000");
  for (size_t i = 0; i < size; ++i) {
    nodes_.emplace_back(arguments, configuration);
    nodes_[i].command({"CLUSTER", "SET-CONFIG-EPOCH", std::to_string(i + 1)});
  }
  for (size_t i = 0; i < kMasterCount; ++i) {
    std::vector<std::string> add = {"CLUSTER", "ADDSLOTS"};
    for (size_t slot = i * kClusterSlots / kMasterCount;
         slot < (i + 1) * kClusterSlots / kMasterCount; ++slot) {
      add.push_back(std::to_string(slot));
    }
    nodes_[i].command(add);
  }
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < i; ++j) {
      nodes_[i].command({"CLUSTER", "MEET", "127.0.0.1", std::to_string(nodes_[j].port())});
    }
  }
  await_agreement();
  for (size_t i = kMasterCount; i < size; ++i) {
    nodes_[i].command({"CLUSTER", "REPLICATE", id_of(nodes_[i - kMasterCount])});
  }
  await_agreement();
}

RedisServer& RedisCluster::master_of(const std::string& key) {
  return find_node(nodes_, [&](const RedisServer& node) {
    try {
      node.command({"EXISTS", key});
      return true;
    } catch (const std::runtime_error&) {
      return false;
    }
  });
}

RedisServer& RedisCluster::replica_of(const RedisServer& master) {
  return find_node(nodes_, [&](const RedisServer& node) {
    return node.info("master_port") == std::to_string(master.port());
  });
}

RedisServer& RedisCluster::master_other_than(const RedisServer& master) {
  return find_node(nodes_,
                   [&](const RedisServer& node) { return &node != &master && is_master(node); });
}

void RedisCluster::move_slot(const std::string& key, RedisServer& target,
                             const std::function<void()>& midway) {
  const RedisServer& source = master_of(key);
  const std::string slot = source.command({"CLUSTER", "KEYSLOT", key}).front();
  set_slot(target, slot, "IMPORTING", source);
  set_slot(source, slot, "MIGRATING", target);
  while (true) {
    midway();
    const std::vector<std::string> keys = source.command({"CLUSTER", "GETKEYSINSLOT", slot, "1"});
    if (keys.empty()) {
      break;
    }
    source.command({"MIGRATE", "127.0.0.1", std::to_string(target.port()), keys[0], "0", "30000"});
  }
  set_slot(target, slot, "NODE", target);
  for (const RedisServer& node : nodes_) {
    if (is_master(node)) {
      set_slot(node, slot, "NODE", target);
    }
  }
}

void RedisCluster::await_agreement() {
  const auto sorted_slots = [](const RedisServer& node) {
    std::vector<std::string> words = node.command({"CLUSTER", "SLOTS"});
    std::sort(words.begin(), words.end());
    return words;
  };
  wait_until("the Cluster's nodes agree", [&] {
    const std::vector<std::string> slots = sorted_slots(nodes_.front());
    return std::all_of(nodes_.begin(), nodes_.end(), [&](const RedisServer& node) {
      return reports(node, "cluster_state:ok") &&
             reports(node, "cluster_known_nodes:" + std::to_string(nodes_.size())) &&
             (is_master(node) || node.info("master_link_status") == "up") &&
             sorted_slots(node) == slots;
    });
  });
}

}  // namespace riffle::test
