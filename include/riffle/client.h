#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "riffle/collection.h"
#include "riffle/feed.h"
#include "riffle/options.h"

namespace riffle {

// What this process has done for, and holds of, one collection.
struct CollectionStats {
  std::string name;
  uint64_t scans = 0;
  uint64_t result_set_hits = 0;
  uint64_t page_cache_hits = 0;
  uint64_t index_bytes = 0;
  uint64_t log_lag_bytes = 0;  // How far the index was behind when it last looked.
};

// The way into one Redis. Thread-safe and cheap to copy. It connects when first used, and again
// after a failure. Calls block until Options::timeout, and throw only riffle::Error.
class Client {
 public:
  explicit Client(std::string_view url, const Options& options = {});

  // Names are 1 to 128 bytes of letters of any script, digits, `_`, `-` and `.`.
  // Returns the collection if it exists with this schema, and throws `conflict` if with another.
  Collection create(std::string_view name, std::string_view schema) const;

  // Does not ask Redis whether it exists.
  Collection collection(std::string_view name) const;

  void drop(std::string_view name) const;

  // The collections' names, sorted.
  std::vector<std::string> list() const;

  Feed feed(std::string_view name) const;

  // Whether every collection's local index has finished loading; starts those that have not begun.
  // Always true on the redis engine. Throws `unavailable` if Redis does not answer.
  bool ready() const;

  std::vector<CollectionStats> stats() const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace riffle
