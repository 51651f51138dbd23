#include "commands/commands.h"
#include "shared_parameters.h"

namespace riffle::cli {
namespace {

ExitStatus run_alter(const Arguments& arguments, Session& session) {
  const std::string schema = read_schema(arguments);
  session.client().collection(arguments.text("NAME")).alter(schema);
  return ExitStatus::success;
}

}  // namespace

Command alter_command() {
  return {"alter",
          "Changes a schema while the old one keeps answering; run it again to resume",
          {kCollection, kSchemaPosition, kSchemaFile},
          R"(riffle alter notes --schema '{"fields": {"title": "text", "stars": "int"}}')",
          run_alter};
}

}  // namespace riffle::cli
