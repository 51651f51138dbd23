#include "commands/commands.h"
#include "shared_parameters.h"

namespace riffle::cli {
namespace {

ExitStatus run_patch(const Arguments& arguments, Session& session) {
  const Collection collection = session.client().collection(arguments.text("NAME"));
  print_record(
      collection.patch(arguments.text("ID"), read_json(arguments), read_precondition(arguments)),
      arguments);
  return ExitStatus::success;
}

}  // namespace

Command patch_command() {
  return {"patch",
          "Changes some members of one record, and prints it",
          {kCollection,
           kRecordId,
           {"JSON", "", "A merge patch, where null removes a member. Default: standard input"},
           kIfVersion,
           kWithVersion},
          R"(riffle patch users 7 '{"city": "Oslo"}')",
          run_patch};
}

}  // namespace riffle::cli
