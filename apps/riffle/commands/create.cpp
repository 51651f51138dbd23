#include "commands/commands.h"
#include "shared_parameters.h"

namespace riffle::cli {
namespace {

ExitStatus run_create(const Arguments& arguments, Session& session) {
  const std::string schema = read_schema(arguments);
  session.allow_creation().client().create(arguments.text("NAME"), schema);
  return ExitStatus::success;
}

}  // namespace

Command create_command() {
  return {"create",
          "Makes an empty collection",
          {kCollection, kSchemaPosition, kSchemaFile},
          R"(riffle create notes --schema '{"fields": {"title": "text"}}')",
          run_create};
}

}  // namespace riffle::cli
