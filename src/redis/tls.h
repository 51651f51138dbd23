#pragma once

#include <memory>
#include <string>

#include "redis/address.h"
#include "redis/stream.h"
#include "riffle/options.h"

namespace riffle::redis {

// The authorities that a client trusts, and its own certificate. Thread-safe.
class Tls {
 public:
  // Clusters and Sentinels name nodes by IP address while certificates name the service, so a
  // certificate for `url_host` is good for any node. Throws `invalid_setting`.
  Tls(const TlsOptions& options, std::string url_host);
  ~Tls();

  // Shakes hands over `socket`. Throws `unavailable` if the certificate is not to be trusted.
  // The stream must not outlive this.
  std::unique_ptr<Stream> secure(std::unique_ptr<Stream> socket, const Address& address,
                                 const Patience& patience) const;

 private:
  struct Context;

  std::unique_ptr<Context> context_;
  std::string url_host_;
};

}  // namespace riffle::redis
