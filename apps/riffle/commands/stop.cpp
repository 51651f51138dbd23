#include "commands/commands.h"
#include "private_server.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

ExitStatus run_stop(const Arguments& /*arguments*/, Session& session) {
  const bool was_running = PrivateServer::stop(session.data_folder());
  tell("the private server of " + session.data_folder() +
       (was_running ? " has stopped" : " is not running"));
  return ExitStatus::success;
}

}  // namespace

Command stop_command() {
  return {"stop", "Stops the private server now, and keeps its data", {}, "riffle stop", run_stop};
}

}  // namespace riffle::cli
