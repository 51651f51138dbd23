#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace riffle {

// A cursor is a key, sealed with a hash of the list that it belongs to. The seal catches mistakes;
// it is no secret, so what a cursor holds is still untrusted.
class Cursors {
 public:
  // `scope` names the collection or feed, and `identity` the filter and sort.
  Cursors(std::string_view scope, std::string_view identity);

  std::string encode(std::string_view key) const;

  // Throws `invalid_cursor`.
  std::string decode(std::string_view cursor) const;
  [[noreturn]] static void refuse();

 private:
  uint64_t seed_;
};

}  // namespace riffle
