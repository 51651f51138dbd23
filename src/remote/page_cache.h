#pragma once

#include <cstdint>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "query/plan.h"
#include "remote/snapshot.h"

namespace riffle::remote {

// The most recently used answers, within a budget of bytes. Thread-safe. It does not know whether
// one still holds: compare its positions with the heads.
class PageCache {
 public:
  explicit PageCache(uint64_t budget) : budget_(budget) {}

  // Equal for two plans exactly if they ask the same.
  static std::string key_for(const Plan& plan, const Schema& schema);

  std::optional<Snapshot> find(const std::string& key);
  void put(const std::string& key, const Snapshot& snapshot);

  // Notes that an answer that find() gave was still current at its new `current_at`.
  void confirm(const std::string& key, const Snapshot& snapshot);

 private:
  struct Entry {
    std::string key;
    Snapshot snapshot;
    uint64_t bytes = 0;
  };

  void erase(std::list<Entry>::iterator entry);

  const uint64_t budget_;
  std::mutex mutex_;
  std::list<Entry> entries_;  // The most recently used first.
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
  uint64_t bytes_ = 0;
};

}  // namespace riffle::remote
