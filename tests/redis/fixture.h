#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <string>
#include <string_view>

#include "redis/client.h"
#include "riffle/error.h"
#include "support/redis_server.h"

namespace riffle::redis {

using namespace std::chrono_literals;
using test::RedisServer;

inline Replies read(Client& client, const Pipeline& pipeline, Clock::duration timeout = 30s) {
  Call call(timeout);
  return client.read(pipeline, call);
}

inline Replies write(Client& client, const Pipeline& pipeline, Clock::duration timeout = 30s) {
  Call call(timeout);
  return client.write(pipeline, call);
}

inline std::string get(Client& client, std::string_view key, Clock::duration timeout = 30s) {
  return std::string(read(client, Pipeline().command("GET", key), timeout)[0].string());
}

inline void set(Client& client, std::string_view key, std::string_view value,
                Clock::duration timeout = 30s) {
  write(client, Pipeline().command("SET", key).arg(value), timeout)[0].checked();
}

// Whether `action` throws an Error with that code, whose message holds `words` and no "s3cret".
testing::AssertionResult fails(ErrorCode code, std::string_view words, const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const bool is_expected = error.code() == code && message.find(words) != std::string::npos &&
                             message.find("s3cret") == std::string::npos;
    return testing::AssertionResult(is_expected)
           << "code " << static_cast<int>(error.code()) << ": " << message;
  }
  return testing::AssertionFailure() << "it threw nothing";
}

}  // namespace riffle::redis
