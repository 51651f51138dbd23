#include "commands/commands.h"
#include "model/json.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

ExitStatus run_list(const Arguments& arguments, Session& session) {
  std::vector<std::string> names;
  if (session.is_blank()) {
    tell("there are no collections in " + session.data_folder());
  } else {
    names = session.client().list();
  }
  if (arguments.has("--json")) {
    std::string json = R"({"collections":)";
    append_array(json, names, [&](const std::string& name) { append_quoted(json, name); });
    print_line(json + '}');
    return ExitStatus::success;
  }
  for (const std::string& name : names) {
    print_line(name);
  }
  return ExitStatus::success;
}

}  // namespace

Command list_command() {
  return {"list",
          "Prints the collections' names",
          {{"--json", "", "Print them as JSON"}},
          "riffle list",
          run_list};
}

}  // namespace riffle::cli
