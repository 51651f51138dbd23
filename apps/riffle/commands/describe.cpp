#include "commands/commands.h"
#include "display_text.h"
#include "shared_parameters.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

ExitStatus run_describe(const Arguments& arguments, Session& session) {
  const Description description = session.client().collection(arguments.text("NAME")).describe();
  const std::string json = arguments.has("--schema") ? description.schema : to_json(description);
  print_line(arguments.has("--json") ? json : indented_json(json));
  return ExitStatus::success;
}

}  // namespace

Command describe_command() {
  return {"describe",
          "Prints a collection's schema and count, as JSON",
          {kCollection,
           {"--schema", "", "Only the schema, as create and import take it"},
           {"--json", "", "On one line"}},
          "riffle describe users --schema > users.schema.json",
          run_describe};
}

}  // namespace riffle::cli
