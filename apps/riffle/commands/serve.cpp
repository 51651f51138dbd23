#include "commands/commands.h"
#include "service.h"

namespace riffle::cli {
namespace {

ExitStatus run_serve(const Arguments& /*arguments*/, Session& session) {
  // A forgotten URL must not give a healthy, empty server.
  if (session.is_blank() && !session.settings().data_folder) {
    refuse_usage("there is no " + session.data_folder() +
                 " to serve; name a Redis with --redis, or a folder to make with --data-dir");
  }
  serve_until_stopped(session.allow_creation().client(Engine::local), session.settings());
  return ExitStatus::success;
}

}  // namespace

Command serve_command() {
  return {"serve",
          "Runs the HTTP service and the console, until SIGINT or SIGTERM",
          {},
          "riffle serve --listen 127.0.0.1:7380 --engine local",
          run_serve};
}

}  // namespace riffle::cli
