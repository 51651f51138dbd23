#include "commands/commands.h"
#include "shared_parameters.h"

namespace riffle::cli {
namespace {

ExitStatus run_increment(const Arguments& arguments, Session& session) {
  const Collection collection = session.client().collection(arguments.text("NAME"));
  print_record(collection.increment(arguments.text("ID"), read_json(arguments),
                                    read_precondition(arguments)),
               arguments);
  return ExitStatus::success;
}

}  // namespace

Command increment_command() {
  return {"increment",
          "Adds to numbers in one record, atomically, and prints it",
          {kCollection,
           kRecordId,
           {"JSON", "", "The amounts, by member. Default: standard input"},
           kIfVersion,
           kWithVersion},
          R"(riffle increment users 7 '{"score": 1}')",
          run_increment};
}

}  // namespace riffle::cli
