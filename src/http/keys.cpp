#include "http/keys.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <utility>

#include "http/problem.h"
#include "model/text.h"

namespace riffle::http {

Keyring::Keyring(std::vector<ApiKey> keys) {
  for (ApiKey& key : keys) {
    const auto refuse = [&](std::string_view cause) {
      return Error(ErrorCode::invalid_setting,
                   fmt::format("API key number {} {}", entries_.size() + 1, cause));
    };
    if (key.key.empty() || !std::all_of(key.key.begin(), key.key.end(), absl::ascii_isgraph)) {
      throw refuse("must be one or more visible ASCII characters, without spaces");
    }
    if (!key.filter.empty() && trimmed(key.filter).empty()) {
      throw refuse("has a blank filter, which would let it see every record");
    }
    const Digest digest = digest_of(key.key);
    if (std::any_of(entries_.begin(), entries_.end(),
                    [&](const Entry& entry) { return entry.digest == digest; })) {
      throw refuse("repeats an earlier one");
    }
    entries_.push_back({digest, std::move(key)});
  }
}

Keyring::Digest Keyring::digest_of(std::string_view secret) {
  Digest digest{};
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), digest.data());
  return digest;
}

const ApiKey& Keyring::authenticate(std::string_view authorization) const {
  if (entries_.empty()) {
    return anyone_;
  }
  constexpr std::string_view kScheme = "Bearer ";
  if (!equals_ignoring_ascii_case(authorization.substr(0, kScheme.size()), kScheme)) {
    throw Problem(401, "unauthorized", "send an API key as \"Authorization: Bearer KEY\"");
  }
  // Digests have one length, so not even a key's length shows in the time.
  const Digest presented = digest_of(trimmed(authorization.substr(kScheme.size())));
  const ApiKey* found = nullptr;
  for (const Entry& entry : entries_) {
    if (CRYPTO_memcmp(entry.digest.data(), presented.data(), presented.size()) == 0) {
      found = &entry.key;
    }
  }
  if (found == nullptr) {
    throw Problem(401, "unauthorized", "this API key is not known");
  }
  return *found;
}

bool covers(const ApiKey& key, std::string_view name) {
  return key.collections.empty() ||
         std::find(key.collections.begin(), key.collections.end(), name) != key.collections.end();
}

}  // namespace riffle::http
