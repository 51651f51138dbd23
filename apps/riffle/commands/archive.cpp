#include <fmt/core.h>

#include "commands/commands.h"
#include "shared_parameters.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

ExitStatus run_archive(const Arguments& arguments, Session& session) {
  if (session.settings().options.archive_url.empty()) {
    refuse_usage("name the database with --archive-url");
  }
  const uint64_t moved = session.client().collection(arguments.text("NAME")).archive();
  print_line(fmt::format("archived {} {}", moved, moved == 1 ? "record" : "records"));
  return ExitStatus::success;
}

}  // namespace

Command archive_command() {
  return {"archive",
          "Moves the records that are past the schema's keep to the database at --archive-url",
          {kCollection},
          "riffle archive orders --archive-url postgres://riffle@localhost/shop",
          run_archive};
}

}  // namespace riffle::cli
