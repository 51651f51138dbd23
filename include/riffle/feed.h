#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "riffle/page.h"
#include "riffle/query.h"

namespace riffle {

namespace store {
class FeedStore;
}

// A handle to a capped list of JSON values in arrival order. Thread-safe and cheap to copy. A feed
// that was never appended to is empty.
class Feed {
 public:
  static constexpr uint64_t kDefaultCap = 1000;

  // Appends one JSON value, and trims the oldest beyond the cap. The feed remembers `cap`.
  void append(std::string_view json, std::optional<uint64_t> cap = {}) const;

  // Newest first. Takes only limit, page, offset, after and before.
  Page query(const Query& query = {}) const;

  void drop() const;

 private:
  friend class Client;
  explicit Feed(std::shared_ptr<store::FeedStore> store) : store_(std::move(store)) {}

  std::shared_ptr<store::FeedStore> store_;
};

}  // namespace riffle
