#include "commands/commands.h"
#include "display_text.h"
#include "shared_parameters.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

ExitStatus run_verify(const Arguments& arguments, Session& session) {
  const Collection collection = session.client().collection(arguments.text("NAME"));
  std::vector<std::string> problems = collection.verify();
  if (!problems.empty() && arguments.has("--repair")) {
    for (const std::string& problem : problems) {
      tell("repairing: " + problem);
    }
    collection.repair();
    problems = collection.verify();
  }
  for (const std::string& problem : problems) {
    print_line(harmless(problem));
  }
  if (!problems.empty()) {
    return ExitStatus::failure;
  }
  print_line("ok");
  return ExitStatus::success;
}

}  // namespace

Command verify_command() {
  return {"verify",
          "Checks a collection against its records, and that this Redis is safe to use",
          {kCollection, {"--repair", "", "Rebuild rows, views and counts from the records"}},
          "riffle verify users --repair",
          run_verify};
}

}  // namespace riffle::cli
