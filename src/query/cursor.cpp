#include "query/cursor.h"

#include <absl/strings/escaping.h>
#include <xxhash.h>

#include "riffle/error.h"

namespace riffle {
namespace {

// The format's version. It also keeps a cursor from starting with a `-`, like a flag.
constexpr char kCursorVersion = 'a';

uint64_t seeded_hash(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace

Cursors::Cursors(std::string_view scope, std::string_view identity)
    : seed_(seeded_hash(identity, seeded_hash(scope, 0))) {}

std::string Cursors::encode(std::string_view key) const {
  XXH64_canonical_t seal;
  XXH64_canonicalFromHash(&seal, seeded_hash(key, seed_));
  std::string sealed(std::begin(seal.digest), std::end(seal.digest));
  return kCursorVersion + absl::WebSafeBase64Escape(sealed.append(key));
}

std::string Cursors::decode(std::string_view cursor) const {
  std::string key;
  if (cursor.empty() || !absl::WebSafeBase64Unescape(std::string(cursor.substr(1)), &key)) {
    refuse();
  }
  key.erase(0, sizeof(XXH64_canonical_t));
  if (encode(key) != cursor) {
    refuse();
  }
  return key;
}

void Cursors::refuse() {
  throw Error(ErrorCode::invalid_cursor,
              "the cursor is from another collection, filter or sort, or is not a whole cursor");
}

}  // namespace riffle
