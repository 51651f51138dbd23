#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "riffle/page.h"
#include "riffle/query.h"
#include "store/catalog.h"

namespace riffle::store {

// One feed: the stream PREFIX:feed:NAME. Its entries are numbered without gaps, so a page by number
// is a range of ids, and a cursor is a number that no append or trim can move. Thread-safe.
class FeedStore {
 public:
  FeedStore(std::shared_ptr<Catalog> catalog, std::string_view name);

  void append(std::string_view json, std::optional<uint64_t> cap) const;
  Page query(const Query& query) const;
  void drop() const;

 private:
  std::shared_ptr<Catalog> catalog_;
  std::string name_;
  std::string key_;
};

}  // namespace riffle::store
