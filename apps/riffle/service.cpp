#include "service.h"

#include <fmt/core.h>
#include <semaphore.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <future>
#include <thread>

#include "http/server.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

sem_t stop_requests;

void catch_stop_signals() {
  sem_init(&stop_requests, 0, 0);
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { sem_post(&stop_requests); };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

void allow_many_connections() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) {
    return;
  }
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

// Loads the indexes and builds the warm queries. Redis, or a collection, may only come later.
void warm_up(const Client& client, std::vector<WarmQuery> pending) {
  bool is_loading = false;
  for (bool is_first_try = true;; is_first_try = false) {
    const auto succeeds = [&](std::string_view job, const auto& step) {
      try {
        step();
        return true;
      } catch (const Error& error) {
        if (is_first_try) {
          tell(fmt::format("cannot {} yet: {}", job, error.what()));
        }
        return false;
      }
    };
    is_loading = is_loading || succeeds("reach Redis", [&] { client.ready(); });
    std::erase_if(pending, [&](const WarmQuery& warm) {
      return succeeds("warm a query of " + warm.collection,
                      [&] { client.collection(warm.collection).keep_warm(warm.query); });
    });
    if (is_loading && pending.empty()) {
      return;
    }
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
}

// Archives each collection whose schema asks for it.
void archive_all(const Client& client) {
  for (const std::string& name : client.list()) {
    try {
      const uint64_t moved = client.collection(name).archive();
      if (moved > 0) {
        tell(fmt::format("archived {} records of {}", moved, name));
      }
    } catch (const Error& error) {
      if (error.code() != ErrorCode::invalid_request) {
        tell(fmt::format("cannot archive {}: {}", name, error.what()));
      }
    }
  }
}

[[noreturn]] void archive_for_ever(const Client& client, std::chrono::milliseconds interval) {
  while (true) {
    try {
      archive_all(client);
    } catch (const Error& error) {
      tell(fmt::format("cannot archive: {}", error.what()));
    }
    std::this_thread::sleep_for(interval);
  }
}

}  // namespace

void serve_until_stopped(const Client& client, const Settings& settings) {
  catch_stop_signals();
  allow_many_connections();
  http::ServerOptions options = settings.server;
  options.log = [](const std::string& line) { tell(line); };

  std::future<void> warming;
  std::future<void> archiving;
  {
    const http::Server server(client, options);
    const std::string host = options.listen.substr(0, options.listen.rfind(':'));
    tell(fmt::format("listening on http://{}:{}", host, server.port()));
    warming = std::async(std::launch::async, warm_up, client, settings.warm);
    if (!settings.options.archive_url.empty() && settings.archive_interval.count() > 0) {
      archiving =
          std::async(std::launch::async, archive_for_ever, client, settings.archive_interval);
    }
    while (sem_wait(&stop_requests) != 0) {
    }
    tell("stopping");
  }
  // Nothing is lost with an unfinished warm-up or archive run, which may be waiting out a timeout.
  if (archiving.valid() || warming.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    std::_Exit(0);
  }
}

}  // namespace riffle::cli
