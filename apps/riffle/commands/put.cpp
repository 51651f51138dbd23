#include "commands/commands.h"
#include "shared_parameters.h"

namespace riffle::cli {
namespace {

ExitStatus run_put(const Arguments& arguments, Session& session) {
  Precondition precondition = read_precondition(arguments);
  if (arguments.has("--if-absent") && arguments.has("--if-exists")) {
    refuse_usage("--if-absent and --if-exists exclude each other");
  }
  if (arguments.has("--if-absent")) {
    precondition.exists = false;
  }
  if (arguments.has("--if-exists")) {
    precondition.exists = true;
  }

  const Collection collection = session.client().collection(arguments.text("NAME"));
  const std::string json = read_json(arguments);
  const std::optional<std::string> id = arguments.find("--id");
  print_record(id ? collection.put_at(*id, json, precondition) : collection.put(json, precondition),
               arguments);
  return ExitStatus::success;
}

}  // namespace

Command put_command() {
  return {"put",
          "Inserts or replaces one record, and prints it as stored",
          {kCollection,
           {"JSON", "", "The record. Default: standard input"},
           {"--id", "ID", "Its id, which the record may then omit"},
           {"--if-absent", "", "Only if no record has its id"},
           {"--if-exists", "", "Only if a record has its id"},
           kIfVersion,
           kWithVersion},
          R"(riffle put users '{"id": 7, "name": "Ann", "score": 61}')",
          run_put};
}

}  // namespace riffle::cli
