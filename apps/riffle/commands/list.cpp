#include "commands/commands.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

ExitStatus run_list(const Arguments& /*arguments*/, Session& session) {
  if (session.is_blank()) {
    tell("there are no collections in " + session.data_folder());
  } else {
    for (const std::string& name : session.client().list()) {
      print_line(name);
    }
  }
  return ExitStatus::success;
}

}  // namespace

Command list_command() {
  return {"list", "Prints the collections' names", {}, "riffle list", run_list};
}

}  // namespace riffle::cli
