#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "redis/address.h"

namespace riffle::redis {

// What a connection says of itself when it opens.
struct Login {
  std::string user{};
  std::string password{};
  unsigned database = 0;
};

//   redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]
//   redis[s]+sentinel://[[USER]:PASSWORD@]HOST[:PORT][,HOST[:PORT]].../MASTER[/DATABASE]
//   unix://[[USER]:PASSWORD@]/PATH[?db=DATABASE]
struct Url {
  // Throws `invalid_setting`, quoting no part of the text: any part may be a misplaced password.
  static Url parse(std::string_view text);

  // Without the login.
  std::string to_string() const;

  std::vector<Address> addresses;  // Of the server, or of the Sentinels.
  std::string master_name;         // Empty without Sentinel.
  bool tls = false;
  Login login;
};

}  // namespace riffle::redis
