#include <fmt/core.h>

#include "commands/commands.h"
#include "model/text.h"
#include "shared_parameters.h"

namespace riffle::cli {
namespace {

ExitStatus run_get(const Arguments& arguments, Session& session) {
  const std::string name = arguments.text("NAME");
  const std::string id = arguments.text("ID");
  const std::optional<Record> record = session.client().collection(name).get(id);
  if (!record) {
    throw Error(ErrorCode::unknown_record,
                fmt::format("{} has no record with the id {}", name, excerpt(id)));
  }
  print_record(*record, arguments);
  return ExitStatus::success;
}

}  // namespace

Command get_command() {
  return {
      "get",
      "Prints one record",
      {kCollection, kRecordId, kWithVersion, {"--json", "", "Changes nothing: a record is JSON"}},
      "riffle get users 7",
      run_get};
}

}  // namespace riffle::cli
