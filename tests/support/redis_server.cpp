#include "support/redis_server.h"

#include <fmt/core.h>
#include <hiredis/hiredis.h>
#include <sys/socket.h>

#include <atomic>
#include <chrono>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "support/child_process.h"

namespace riffle::test {
namespace {

constexpr std::string_view kBaseConfiguration = R"(bind 127.0.0.1
unixsocket redis.sock
save ""
repl-diskless-sync-delay 0
user admin on >admin ~* &* +@all
)";

void flatten(const redisReply& reply, std::vector<std::string>& out) {
  if (reply.type == REDIS_REPLY_ERROR) {
    throw std::runtime_error(std::string(reply.str, reply.len));
  }
  if (reply.type == REDIS_REPLY_ARRAY) {
    for (size_t i = 0; i < reply.elements; ++i) {
      flatten(*reply.element[i], out);
    }
  } else if (reply.type == REDIS_REPLY_INTEGER) {
    out.push_back(std::to_string(reply.integer));
  } else {
    out.emplace_back(std::string_view(reply.str, reply.len));
  }
}

using RawReply = std::unique_ptr<void, void (*)(void*)>;

// Null if the connection fails. It sends the bytes itself, since hiredis would raise SIGPIPE.
RawReply run_command(redisContext& context, const std::vector<std::string>& words) {
  std::string request = fmt::format("*{}\r\n", words.size());
  for (const std::string& word : words) {
    request += fmt::format("${}\r\n{}\r\n", word.size(), word);
  }
  void* reply = nullptr;
  if (context.err == 0 && ::send(context.fd, request.data(), request.size(), MSG_NOSIGNAL) > 0) {
    redisGetReply(&context, &reply);
  }
  return {reply, freeReplyObject};
}

std::runtime_error start_failure(const std::filesystem::path& folder) {
  std::ostringstream log;
  log << std::ifstream(folder / "redis.log").rdbuf();
  return std::runtime_error("redis-server did not start. Is it installed? Its log:\n" + log.str());
}

}  // namespace

RedisServer::RedisServer(std::vector<std::string> arguments, std::string_view configuration)
    : arguments_(std::move(arguments)) {
  const bool is_sentinel = !arguments_.empty() && arguments_.front() == "--sentinel";
  const std::string account =
      is_sentinel ? "" : fmt::format("user riffle on >test-password {}\n", kAccountRules);
  // Another program may take the port first.
  for (int attempt = 0; attempt < 3; ++attempt) {
    port_ = free_port();
    std::ofstream(folder() / "redis.conf")
        << "dir " << folder() << "\nport " << port_ << '\n'
        << kBaseConfiguration << account << configuration << '\n';
    if (try_start({})) {
      return;
    }
  }
  throw start_failure(folder());
}

RedisServer::~RedisServer() = default;

std::string RedisServer::url_at(uint16_t port) {
  return fmt::format("redis://{}127.0.0.1:{}", kAccountLogin, port);
}

// It tries twice, because a Sentinel hangs up on the clients of a server that it reconfigures.
std::vector<std::string> RedisServer::command(const std::vector<std::string>& words) const {
  for (int attempt = 0; attempt < 2; ++attempt) {
    const std::unique_ptr<redisContext, void (*)(redisContext*)> context(
        redisConnectUnix((folder() / "redis.sock").c_str()), redisFree);
    run_command(*context, {"AUTH", "admin", "admin"});
    if (const RawReply reply = run_command(*context, words)) {
      std::vector<std::string> flat;
      flatten(*static_cast<redisReply*>(reply.get()), flat);
      return flat;
    }
  }
  throw std::runtime_error("redis-server did not answer " + words.front());
}

std::string RedisServer::info(std::string_view field) const {
  const std::string text = command({"INFO", "everything"}).front();
  const std::string label = fmt::format("\n{}:", field);
  const size_t found = text.find(label);
  if (found == std::string::npos) {
    return "";
  }
  const size_t begin = found + label.size();
  return text.substr(begin, text.find('\r', begin) - begin);
}

void RedisServer::kill() {
  process_.reset();
}

void RedisServer::start(const std::vector<std::string>& more_arguments) {
  if (!try_start(more_arguments)) {
    throw start_failure(folder());
  }
}

void RedisServer::signal(int number) const {
  process_->signal(number);
}

bool RedisServer::try_start(const std::vector<std::string>& more_arguments) {
  const char* program = std::getenv("RIFFLE_TEST_REDIS_SERVER");
  std::vector<std::string> words = {program != nullptr ? program : "redis-server",
                                    folder() / "redis.conf"};
  for (const std::string& argument : arguments_) {
    words.push_back(argument == "{port}" ? std::to_string(port_) : argument);
  }
  words.insert(words.end(), more_arguments.begin(), more_arguments.end());
  process_ = std::make_unique<ChildProcess>(words, folder() / "redis.log");
  wait_until("redis-server has started", [&] {
    try {
      return process_->has_ended() || info("loading") != "1";
    } catch (const std::runtime_error&) {
      return false;
    }
  });
  return !process_->has_ended();
}

RedisServer& shared_redis() {
  static RedisServer server;
  return server;
}

std::string unique_prefix() {
  static std::atomic<unsigned> count = 0;
  return fmt::format("riffle-test{}x", ++count);
}

void wait_until(std::string_view what, const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(fmt::format("gave up waiting until {}", what));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace riffle::test
