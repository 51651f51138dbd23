#pragma once

#include <memory>
#include <string_view>

#include "redis/reply.h"

struct redisReader;

namespace riffle::redis {

// Turns a connection's bytes into replies, by hiredis's reader. Throws ConnectionError.
class Decoder {
 public:
  Decoder();

  void feed(std::string_view bytes);

  // Decodes the next reply into `reply`, with memory from `owner`. If that needs more bytes it
  // returns false, and must next be called with the same arguments.
  bool take(Replies& owner, Reply& reply);

  struct Target {
    Replies* owner = nullptr;
    Reply* reply = nullptr;
  };

 private:
  std::unique_ptr<Target> target_;
  std::unique_ptr<redisReader, void (*)(redisReader*)> reader_;
};

}  // namespace riffle::redis
