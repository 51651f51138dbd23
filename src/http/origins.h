#pragma once

#include <string>
#include <vector>

#include "http/message.h"

namespace riffle::http {

// Which web pages may use the service through their visitor's browser.
class OriginPolicy {
 public:
  // Throws `invalid_setting`.
  OriginPolicy(std::vector<std::string> cors_origins, bool has_keys);

  // Without keys, being on this machine is the only credential, and a browser lends it to any page.
  // So these throw a 403 for a Host that is not loopback, as after DNS rebinding, and for a request
  // that another site's page made.
  void check_host(const Request& request) const;
  void check_site(const Request& request) const;

  bool is_preflight(const Request& request) const;

  // Adds the CORS headers that the request's origin has earned.
  void annotate(const Request& request, Response& response) const;

 private:
  bool allows(const std::string& origin) const;

  std::vector<std::string> cors_origins_;
  bool has_keys_;
};

}  // namespace riffle::http
