#include "commands/commands.h"
#include "shared_parameters.h"

namespace riffle::cli {
namespace {

ExitStatus run_drop(const Arguments& arguments, Session& session) {
  session.client().drop(arguments.text("NAME"));
  return ExitStatus::success;
}

}  // namespace

Command drop_command() {
  return {"drop",
          "Deletes a collection and all its records",
          {kCollection},
          "riffle drop notes",
          run_drop};
}

}  // namespace riffle::cli
