#pragma once

// Who is asking, and what they may do.

#include <array>
#include <string_view>
#include <vector>

#include "http/server.h"

namespace riffle::http {

class Keyring {
 public:
  // Throws `invalid_setting`.
  explicit Keyring(std::vector<ApiKey> keys);

  bool is_empty() const { return entries_.empty(); }

  // The key that an Authorization header presents; without keys, an administrator's. Throws a 401.
  // The time taken does not depend on how much of any key the header has right.
  const ApiKey& authenticate(std::string_view authorization) const;

 private:
  using Digest = std::array<unsigned char, 32>;

  struct Entry {
    Digest digest;
    ApiKey key;
  };

  static Digest digest_of(std::string_view secret);

  std::vector<Entry> entries_;
  ApiKey anyone_{.key = "", .role = Role::admin, .collections = {}, .filter = ""};
};

// Whether the collection or feed of this name is among the key's.
bool covers(const ApiKey& key, std::string_view name);

}  // namespace riffle::http
