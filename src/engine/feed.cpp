#include "riffle/feed.h"

#include "store/feed_store.h"

namespace riffle {

void Feed::append(std::string_view json, std::optional<uint64_t> cap) const {
  store_->append(json, cap);
}

Page Feed::query(const Query& query) const {
  return store_->query(query);
}

void Feed::drop() const {
  store_->drop();
}

}  // namespace riffle
