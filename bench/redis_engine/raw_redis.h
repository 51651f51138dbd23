#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <hiredis.h>

namespace riffle::bench {

// The peers' connection: plain hiredis, with nothing of Riffle's. Errors throw.
class RawRedis {
 public:
  using Words = std::vector<std::string>;
  using Reply = std::unique_ptr<redisReply, void (*)(void*)>;

  explicit RawRedis(uint16_t port);

  // Commands are sent together when the first of their replies is asked for.
  void send(const Words& words);
  Reply receive();
  Reply call(const Words& words);

  // Twenty records from `offset`, and the total, in two round trips: the cheapest page there is.
  void page(const std::string& sorted_set, const std::string& hash, uint64_t offset);

 private:
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
};

RawRedis::Words strings_in(const redisReply& array);

}  // namespace riffle::bench
